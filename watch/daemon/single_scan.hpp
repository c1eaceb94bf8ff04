#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "watch/daemon/timings.hpp"
#include "watch/store/handoff_runs.hpp"

namespace planguard {

struct ScanReport {
  struct Change {
    std::string path;
    int64_t version = 0;
    bool deleted = false;
    /// Back unchanged, renamed, or brought from another worktree.
    bool returned = false;
  };

  std::vector<Change> changes;
  std::vector<HandoffRun> handoffs;
  std::vector<std::string> warnings;
  /// The store refused some plan. A warning says which.
  bool failed = false;
};

/// Records what changed in everything that a watcher would cover, then gives each due handoff command one
/// attempt. A watcher may be running meanwhile.
ScanReport scan_once(const std::optional<std::string>& own_root, const Timings& timings,
                     const std::function<void(size_t done, size_t total)>& progress);

}  // namespace planguard
