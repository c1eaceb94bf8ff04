#pragma once

#include <cstdint>
#include <string>

// The watcher as other processes see it.
namespace planguard {

/// Starts a watcher unless an up-to-date one is running. Called by every hook, so it costs next to nothing
/// when one is; it never waits, never fails, and hands on none of the caller's descriptors.
void start_watcher_if_absent() noexcept;

/// What a running watcher says of itself.
struct WatcherReport {
  /// Epoch milliseconds.
  int64_t started = 0;
  /// Its watches are set and its first scan is recorded.
  bool ready = false;
  /// "inotify", "portable" or "polling".
  std::string source;
  int64_t directories = 0;
  /// What keeps it from its work, or slows it.
  std::string problem;

  bool operator==(const WatcherReport&) const = default;
};

struct WatcherHealth {
  bool running = false;
  /// 0 if it runs in a process namespace that this one cannot see.
  int pid = 0;
  /// One line for `planguard status`.
  std::string summary;
  WatcherReport report;
};

/// Changes nothing, and works in a confined shell.
WatcherHealth watcher_health();

/// Waits until it has ended. False if none was running.
bool stop_watcher();
/// The same, but only for one that is too old for the store.
bool stop_outdated_watcher();

}  // namespace planguard
