#pragma once

#include <optional>
#include <string>

#include "watch/plans/recording.hpp"

// Marks and decisions. The caller has made sure of who may give each, and commits. A `Decision` comes with
// its kind, its author, its route and its note.
namespace planguard {

/// Its file is gone, and may come back. Such a plan can still be rejected.
bool is_only_away(const Plan& plan);

/// A blank plan can only be a draft.
void check_not_blank(const Plan& plan, PlanStatus status);

/// Any status but `approved`. Copies of this text in other worktrees get the mark too.
Plan mark_plan(LockedPlan& locked, PlanStatus status, std::optional<int64_t> expected_version);
/// The same for an approval or a reject.
Plan give_verdict(LockedPlan& locked, Decision verdict, std::optional<int64_t> expected_version);

/// Lifts the gate and the `write_scope` from a top-level session, until it next enters Plan.
void release_session(Database& store, const std::string& session_id, Decision release);

/// Makes the plan that of a session, which need not have made a call yet. Without a person's `use`, the
/// session only borrows it.
Plan give_plan(LockedPlan& locked, const Project& project, const std::string& session_id,
               std::optional<Decision> use);

}  // namespace planguard
