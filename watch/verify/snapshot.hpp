#pragma once

#include "watch/project/worktree.hpp"
#include "watch/store/baselines.hpp"
#include "watch/verify/differences.hpp"

// The state of a worktree at a handoff: its commit, and a digest of each file that differed from it.
namespace planguard {

/// Completes the baselines of the handoffs that have just happened. Call it outside the write lock. It gives
/// git less than a second, and never fails: a baseline without a snapshot still has its time.
void take_handoff_snapshots(Database& store) noexcept;

struct WorkSinceHandoff {
  /// Without what was dirty or ignored then and has stayed the same.
  Differences differences;
  enum class Basis {
    snapshot,
    /// There is no snapshot, so the times of files and commits decide.
    times,
    /// The snapshot is of another worktree, so only its commit counts.
    commit,
  } basis = Basis::snapshot;
};

WorkSinceHandoff work_since(const Baseline& baseline, const Worktree& worktree, const Git& git);

}  // namespace planguard
