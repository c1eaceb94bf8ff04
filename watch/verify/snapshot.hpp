#pragma once

#include "watch/project/project.hpp"
#include "watch/store/baselines.hpp"
#include "watch/verify/differences.hpp"

// The state of a worktree at a plan's first handoff there: its commit, and each file that differed from it.
namespace planguard {

/// Of one baseline, and of one of its files.
constexpr uint64_t k_most_kept_at_handoff = 64 * k_mebibyte;
constexpr uint64_t k_largest_kept_at_handoff = 16 * k_mebibyte;
/// Contents are kept for this long after a plan is done or deleted.
constexpr int k_days_contents_are_kept = 30;

/// Completes the baselines of the handoffs that have just happened. Call it outside the write lock. It takes
/// about a second at most, and never fails: a baseline without a snapshot still has its time.
void take_handoff_snapshots(Database& store) noexcept;

/// Drops the contents that no plan needs any more. It looks once a day, and never fails.
void drop_expired_contents(Database& store) noexcept;

/// Ticking its boxes is no work on the project, nor is writing another plan. `absolute` is free of links.
bool is_in_plans_directory(const Project& project, const std::string& absolute);

struct WorkSinceHandoff {
  /// Without what was dirty then and has stayed the same. Its `ignored` is what git ignores now, or did then.
  Differences differences;
  /// Ignored files that were written or removed since, each with what it was.
  std::map<std::string, FileVersion> ignored;
  enum class Basis {
    snapshot,
    /// The snapshot is of another worktree, so only its commit counts.
    commit,
    /// There is no snapshot, so the times of files and commits decide.
    times,
    /// They do so too, since the snapshot's commit is gone.
    lost_commit,
    /// The worktree is on a branch that ends before the baseline, so only uncommitted changes count.
    behind,
  } basis = Basis::snapshot;
  /// The baseline's branch, if that is known.
  std::string began_on;
};

/// `project` is the one in the worktree that is looked at.
WorkSinceHandoff work_since(Database& store, const WorkRecord& baseline, const Project& project,
                            const Git& git);

/// When `git worktree add` made it. 0 for the main checkout.
int64_t time_added(const Worktree& worktree);

}  // namespace planguard
