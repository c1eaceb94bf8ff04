#pragma once

#include <string>
#include <vector>

namespace planguard {

/// `planguard exec [OPTION...] -- CMD...`, given the words after `exec`. Returns, or throws, only if the
/// command was not run.
int run_exec(const std::vector<std::string>& words);

/// `planguard-shell -c SCRIPT` or `planguard-shell SCRIPT`, given the words after the program's name.
int run_shell(const std::vector<std::string>& words);

}  // namespace planguard
