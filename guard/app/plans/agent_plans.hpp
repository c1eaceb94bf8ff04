#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/app/plans/actor.hpp"
#include "guard/app/plans/reading.hpp"

// What an agent may do with plans. An empty `name` means its session's plan. The errors are worded for a
// model.
namespace planguard {

/// The shared plans, and those that a person has approved.
std::vector<Plan> list_plans_for_agent(Database& store, const Project& project);
/// Its own plan, or one of the above.
PlanText read_plan_for_agent(Database& store, const Actor& agent, const Project& project,
                             const std::string& name);
/// Its own plan or a shared one, if the policy lets it write that file. Without `expected_version`, a shared
/// plan must be new.
Plan write_plan_for_agent(Database& store, const Actor& agent, const Project& project,
                          const std::string& name, const std::string& content,
                          std::optional<int64_t> expected_version);
/// Its own plan, which must be written.
PlanTarget own_plan_of_agent(Database& store, const Actor& agent, const Project& project);
/// Marks its own draft as ready, and leaves any other status alone.
Plan mark_plan_ready(Database& store, const Actor& agent, const Project& project);

}  // namespace planguard
