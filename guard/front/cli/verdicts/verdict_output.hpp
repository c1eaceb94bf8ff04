#pragma once

#include <string>
#include <vector>

#include "guard/app/judge/dry_run.hpp"
#include "guard/app/judge/past_verdicts.hpp"
#include "guard/front/cli/command.hpp"
#include "watch/json/json.hpp"

namespace planguard {

Json verdicts_json(const std::vector<LoggedVerdict>& verdicts);

/// Its paths, relative to `root` where they can be, or else its tool.
std::string verdict_subject(const LoggedVerdict& verdict, const std::string& root);

/// One line, and a second with the reason for a denial. `before_decision` is printed as it is.
void print_verdict(const LoggedVerdict& verdict, const std::string& root,
                   const std::string& before_decision = "");

Parameter policy_option(bool required = false);
/// The file that `--policy` names, absolute.
std::optional<std::string> candidate_policy(const Arguments& arguments);

/// "allow" or "deny ", of one width and coloured on a terminal.
std::string decision_label(bool allowed);

}  // namespace planguard
