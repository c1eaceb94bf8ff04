#pragma once

#include <functional>
#include <optional>
#include <string>

#include "guard/app/plans/actor.hpp"
#include "guard/app/plans/finding.hpp"
#include "watch/plans/deciding.hpp"

// A person's changes to a plan. Each throws `VersionConflict`, and changes nothing, unless the plan is at
// `expected_version`; nothing means any version.
namespace planguard {

struct PlanDraft {
  std::string content;
  /// Nothing keeps each as it is.
  std::optional<std::string> title;
  std::optional<std::string> author;
  std::optional<PlanStatus> status;
};

/// A shared plan.
Plan create_plan(Database& store, const Actor& actor, const Project& project, const std::string& name,
                 const PlanDraft& draft);
Plan update_plan(Database& store, const Actor& actor, const PlanTarget& target, const PlanDraft& draft,
                 std::optional<int64_t> expected_version);
/// Writes the text of `version` as a new one, also after a delete.
Plan restore_plan(Database& store, const Actor& actor, const PlanTarget& target, int64_t version,
                  std::optional<int64_t> expected_version);
/// Any status but `approved`.
Plan set_plan_status(Database& store, const Actor& actor, const PlanTarget& target, PlanStatus status,
                     std::optional<int64_t> expected_version);
/// Removes the file. Its versions stay.
Plan remove_plan(Database& store, const Actor& actor, const PlanTarget& target,
                 std::optional<int64_t> expected_version);

/// Runs `change` in one transaction, so that a refusal leaves nothing behind. Any unseen edit is recorded
/// first and stays recorded.
Plan change_plan(Database& store, const PlanTarget& target, const std::function<Plan(LockedPlan&)>& change);

/// Any change may have caused a handoff. This notes the worktree's state for `plans verify`, and starts the
/// watcher, which alone runs `handoff.run`.
void follow_up_handoffs(Database& store, const Project& project);

}  // namespace planguard
