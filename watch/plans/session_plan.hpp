#pragma once

#include <string>

#include "policy/plans/plan_name.hpp"
#include "watch/plans/plans.hpp"
#include "watch/store/sessions.hpp"

// Which file is whose plan.
namespace planguard {

/// A path in `directory` whose name no session has and where no plan lies or lay. Call it under the write
/// lock.
std::string unused_plan_path(Database& store, const std::string& directory, const std::string& pattern,
                             const PlanNaming& naming);

/// It exists, or did.
bool was_written(Database& store, const std::string& path);

/// The session's plan file, given where the policy puts plans now: until its first write, a plan follows the
/// policy.
std::string plan_path_under(Database& store, const Session& session, const std::string& directory);

/// The sessions whose plan this file is, the latest first.
std::vector<Session> sessions_with_plan(Database& store, const std::string& path);

/// Fills in the session and the project of a plan, where it has them.
void attribute_plan(Database& store, Plan& plan);

}  // namespace planguard
