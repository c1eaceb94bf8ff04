#pragma once

#include "guard/app/judge/dry_run.hpp"
#include "guard/front/cli/command.hpp"

// What `check`, `policy` and `log` have in common.
namespace planguard {

Parameter policy_option(bool required = false);
/// The file that `--policy` names, absolute.
std::optional<std::string> candidate_policy(const Arguments& arguments);

/// "allow" or "deny ", of one width and coloured on a terminal.
std::string decision_label(bool allowed);

}  // namespace planguard
