#pragma once

#include <optional>
#include <string>

#include "watch/daemon/control.hpp"
#include "watch/os/file.hpp"
#include "watch/os/file_info.hpp"

namespace planguard {

/// The right to be the store's one watcher: a POSIX lock, which the kernel releases however the process ends
/// and whose holder it can name. The locked file holds the watcher's report, and the lock's length is the
/// store format that it knows. Version 1.0.0 locks the whole file, which reads as length 0.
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
  FileIdentity m_identity;
  std::optional<WatcherReport> m_published;
};

struct LockHolder {
  /// 0 if it is not visible from here.
  int pid = 0;
  /// It knows only an older store format, and would keep the lock and fail for ever.
  bool outdated = false;
};

// The watcher itself must not call these two: closing any descriptor of the file would release its lock.
/// Nothing if no watcher is running.
std::optional<LockHolder> lock_holder();
WatcherReport published_report();

/// Counts an attempt to start a watcher. False if several have just failed, or if nothing can be written.
bool may_attempt_start();
bool starts_keep_failing();
/// A watcher is up, so the attempts so far did not fail.
void forget_start_attempts();

}  // namespace planguard
