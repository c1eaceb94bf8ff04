#pragma once

#include "policy/rules/write_rules.hpp"

// Looking things up in the lists under `agents`. For this folder only.
namespace planguard {

bool applies(const AgentRules& rules, const Writer& writer);

const PathRule* first_match(const std::vector<PathRule>& rules, std::string_view path,
                            std::string_view spared = "/");

/// The patterns, as far as a reason has room for them.
std::string listed(const std::vector<PathRule>& rules);

/// The allow list that widens Plan mode. Only a planning agent's own does: that of "*", or of a subagent that
/// happens to work for a planner, was written to narrow what Build may do.
const AgentRules* grant_for(const Policy& policy, const Writer& writer);

}  // namespace planguard
