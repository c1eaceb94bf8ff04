#pragma once

#include "policy/config/values.hpp"

namespace planguard {

/// Adds one file's `agents` to the policy.
void read_agent_rules(Policy& policy, const PolicyValue& agents);

void read_policy_tests(Policy& policy, const PolicyValue& tests);

}  // namespace planguard
