#pragma once

#include "guard/app/sessions/visit.hpp"
#include "guard/front/cli/command.hpp"

// What `check`, `policy` and `log` have in common.
namespace planguard {

Parameter policy_option(bool required = false);
/// The file that `--policy` names, absolute.
std::optional<std::string> candidate_policy(const Arguments& arguments);

/// Has `agent` make the next calls of a previewed visit, without loading the policy again.
void act_as(Visit& visit, std::string_view agent, bool under_planner = false);

/// "allow" or "deny ", of one width and coloured on a terminal.
std::string decision_label(bool allowed);

}  // namespace planguard
