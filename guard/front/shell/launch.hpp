#pragma once

#include <optional>
#include <string>
#include <vector>

namespace planguard {

struct ExecRequest {
  bool scratch = false;
  std::string agent;
  std::optional<std::string> session;
  std::vector<std::string> command;
};

/// `planguard exec`. Returns, or throws, only if the command was not run.
int run_exec(const ExecRequest& exec);

/// `planguard-shell -c SCRIPT` or `planguard-shell SCRIPT`, given the words after the program's name.
int run_shell(const std::vector<std::string>& words);

}  // namespace planguard
