#pragma once

#include <functional>

#include "guard/app/plans/finding.hpp"

// What all changes to a plan have in common. For this folder only.
namespace planguard {

/// Runs `change` in one transaction, so that a refusal leaves nothing behind. Any unseen edit is recorded
/// first and stays recorded.
Plan change_plan(Database& store, const PlanTarget& target, const std::function<Plan()>& change);

/// Any change may have made a handoff due, and only a watcher runs the command for it.
void start_watcher_for_handoffs(const Project& project);

}  // namespace planguard
