#pragma once

#include <string>
#include <vector>

#include "watch/json/json.hpp"
#include "watch/store/verdict_log.hpp"

namespace planguard {

/// The newest `most`, the oldest of them first.
std::vector<LoggedVerdict> latest_verdicts(const VerdictFilter& filter, size_t most);

Json verdicts_json(const std::vector<LoggedVerdict>& verdicts);

/// Its paths, relative to `root` where they can be, or else its tool.
std::string verdict_subject(const LoggedVerdict& verdict, const std::string& root);

/// One line, and a second with the reason for a denial. `before_decision` is printed as it is.
void print_verdict(const LoggedVerdict& verdict, const std::string& root,
                   const std::string& before_decision = "");

}  // namespace planguard
