#pragma once

#include <optional>
#include <string>

#include "watch/plans/recording_under_lock.hpp"
#include "watch/project/project.hpp"

namespace planguard {

/// Compares the file with its latest revision and records any difference, with its events and any handoff
/// that follows. Any number of processes may do so at once: each text is recorded once. With a read-only
/// store, the result is the same and nothing is recorded. Call it outside a transaction.
Observation record_plan(Database& store, const std::string& path);

/// `record_plan` in two steps, for callers that record many files in one transaction: `look_at_plan` comes
/// before the lock. Nothing, and nothing recorded, if another process got there in between; then look again.
std::optional<Observation> record_look(Database& store, PlanLook look);

/// `record_plan` for a session's plan. If the file was renamed, or its worktree was merged and removed, the
/// result is the plan at its new path, and the store has moved its sessions there.
Observation follow_plan(Database& store, const std::string& path);

/// The plan that `record_plan` would return, with nothing recorded.
Plan observe_plan(Database& store, const std::string& path);

/// Records a plan, and takes the write lock at a moment when the file and its record are still the same.
/// Rolls back unless committed.
class LockedPlan {
 public:
  /// `project` may become the plan's.
  LockedPlan(Database& database, const std::string& path, const Project* project = nullptr);

  /// Throws unless it is there to be read.
  Plan& present();
  void commit() { m_lock.value().commit(); }

  Database& store;
  Observation seen;
  PlanPolicies policies;

 private:
  std::optional<Transaction> m_lock;
};

/// Throws unless the plan is there to be read.
Plan present_plan(Observation found);
Plan require_plan(Database& store, const std::string& path);

/// The text of a present plan that `record_plan` just returned.
std::string current_text(Database& store, const Plan& plan);

}  // namespace planguard
