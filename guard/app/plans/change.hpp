#pragma once

#include <functional>

#include "guard/app/plans/finding.hpp"
#include "watch/plans/deciding.hpp"

// What all changes to a plan have in common. For this folder only.
namespace planguard {

/// Runs `change` in one transaction, so that a refusal leaves nothing behind. Any unseen edit is recorded
/// first and stays recorded.
Plan change_plan(Database& store, const PlanTarget& target, const std::function<Plan(LockedPlan&)>& change);

/// Any change may have caused a handoff. This notes the worktree's state for `plans verify`, and starts the
/// watcher, which alone runs `handoff.run`.
void follow_up_handoffs(Database& store, const Project& project);

}  // namespace planguard
