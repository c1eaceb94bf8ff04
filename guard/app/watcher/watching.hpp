#pragma once

#include <functional>
#include <string>
#include <vector>

#include "watch/daemon/control.hpp"
#include "watch/daemon/service.hpp"
#include "watch/daemon/single_scan.hpp"

// Running the watcher from the project of the working directory, and asking after it.
namespace planguard {

/// Watches until it is stopped. If a watcher is running, has that one cover this project, and returns false.
bool watch_from_here(const ServiceOptions& options);

ScanReport scan_from_here(const Timings& timings,
                          const std::function<void(size_t done, size_t total)>& progress);

/// False if no watcher was running.
bool stop_watching();

struct WatcherStatus {
  WatcherHealth health;
  std::string log_path;
  /// As `runs_needing_attention`.
  std::vector<HandoffRun> runs;
  /// Why the runs could not be read.
  std::string store_problem;
};

/// Changes nothing, and works in a confined shell.
WatcherStatus watcher_status();

}  // namespace planguard
