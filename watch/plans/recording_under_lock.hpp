#pragma once

#include "watch/plans/recording_before_lock.hpp"

// The quick half of recording a plan, which runs under the write lock.
namespace planguard {

/// A plan as it is on the disk now.
struct Observation {
  enum class Change {
    none,
    revised,
    /// Back unchanged, renamed, or brought from another worktree: no new version.
    returned,
    deleted
  };

  /// Has version 0 if the file was never seen.
  Plan plan;
  Change change = Change::none;
  /// Why what lies at the path cannot be a plan: a link, a FIFO, a file over the limit.
  std::string problem;
};

/// Rereads the records that the look relied on, for their marks. False if any has another text by now, and so
/// the file needs another look.
bool refresh_look(Database& store, PlanLook& look);

/// What the store would hold after `store_look`. Writes nothing.
Observation outcome_of(Database& store, const PlanLook& look);

/// Records a look that is fresh, with its events and any handoff that follows.
Observation store_look(Database& store, const PlanLook& look);

/// Gives a stored plan, and its sessions, the path to which its file has moved.
void store_rename(Database& store, Plan from, const std::string& to);
/// Makes `to` the plan of the sessions that have `from`.
void move_plan_sessions(Database& store, const std::string& from, const std::string& to);

}  // namespace planguard
