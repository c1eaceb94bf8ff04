#pragma once

#include <optional>
#include <string>

#include "watch/daemon/control.hpp"
#include "watch/daemon/file_state.hpp"
#include "watch/os/file.hpp"

namespace planguard {

/// The right to be the store's one watcher: a POSIX lock, which the kernel releases however the process ends
/// and whose holder it can name. The locked file holds the watcher's report.
class InstanceLock {
 public:
  /// Nothing if another process has it.
  static std::optional<InstanceLock> acquire();

  /// False once its file was removed or replaced, after which another watcher could start.
  bool intact() const;
  /// Never fails: a full disk costs only the report.
  void publish(const WatcherReport& report);

 private:
  explicit InstanceLock(Fd file);

  Fd m_file;
  std::optional<FileIdentity> m_identity;
  std::optional<WatcherReport> m_published;
};

// The watcher itself must not call these two: closing any descriptor of the file would release its lock.
/// The watcher's pid, or 0 if it is not visible from here. Nothing if none is running.
std::optional<int> lock_holder();
WatcherReport published_report();

/// Counts an attempt to start a watcher. False if several have just failed, or if nothing can be written.
bool may_attempt_start();
/// A watcher is up, so the attempts so far did not fail.
void forget_start_attempts();

}  // namespace planguard
