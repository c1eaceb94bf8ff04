#pragma once

#include <string>

// The watcher as other processes see it.
namespace planguard {

/// Starts a watcher unless one is running. Called by every hook, so it costs next to nothing when one is; it never
/// waits, never fails, and hands on none of the caller's descriptors.
void start_watcher_if_absent() noexcept;

struct WatcherHealth {
  bool running = false;
  int pid = 0;
  /// One line for `planguard status`.
  std::string summary;
};

/// Changes nothing, and works in a confined shell.
WatcherHealth watcher_health();

/// Waits until it has ended. False if none was running.
bool stop_watcher();

}  // namespace planguard
