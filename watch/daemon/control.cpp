#include "watch/daemon/control.hpp"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "policy/base/text.hpp"
#include "watch/daemon/instance.hpp"
#include "watch/os/command.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

constexpr std::chrono::seconds k_time_to_stop{10};

/// The process that holds the lock. It is held by a descriptor where the kernel has those, so that a signal
/// cannot reach another process that was given its number.
class LockHolder {
 public:
  explicit LockHolder(int pid) : m_pid(pid), m_process(static_cast<int>(syscall(SYS_pidfd_open, pid, 0))) {}

  /// Does nothing if it no longer holds the lock.
  void send(int signal) const {
    if (lock_holder() != m_pid) {
      return;
    }
    const long result =
        m_process ? syscall(SYS_pidfd_send_signal, m_process.get(), signal, nullptr, 0) : kill(m_pid, signal);
    if (result != 0 && errno != ESRCH) {
      throw system_failure("stop", fmt::format("the watcher (pid {})", m_pid));
    }
  }

  bool ends_in_time() const {
    for (const Instant deadline = instant_now() + k_time_to_stop; instant_now() < deadline;) {
      pollfd ended{m_process.get(), POLLIN, 0};
      if (poll(&ended, 1, 10) > 0 || (!m_process && lock_holder() != m_pid)) {
        return true;
      }
    }
    return lock_holder() != m_pid;
  }

 private:
  int m_pid;
  Fd m_process;
};

std::string summarise(const WatcherHealth& health) {
  if (!health.running) {
    return "not running";
  }
  const WatcherReport& report = health.report;
  const std::string activity = report.ready
                                   ? fmt::format("watching {} plans director{} ({})", report.directories,
                                                 report.directories == 1 ? "y" : "ies", report.source)
                                   : "starting";
  return fmt::format("running{}, {}{}{}", health.pid != 0 ? fmt::format(" as pid {}", health.pid) : "",
                     activity, report.problem.empty() ? "" : "; ", report.problem);
}

}  // namespace

void start_watcher_if_absent() noexcept {
  try {
    if (!lock_holder() && may_attempt_start()) {
      start_detached({.argv = {runnable_self(), "watch", "--autostarted"}, .directory = "/"});
    }
  } catch (const std::exception&) {
    return;  // No verdict depends on the watcher, and `watch status` shows that it is missing.
  }
}

WatcherHealth watcher_health() {
  WatcherHealth health;
  if (const auto pid = lock_holder()) {
    health = {.running = true, .pid = *pid, .report = published_report()};
  }
  health.summary = summarise(health);
  return health;
}

bool stop_watcher() {
  const auto pid = lock_holder();
  if (!pid) {
    return false;
  }
  if (*pid == 0) {
    throw Error(ErrorCode::denied,
                "the watcher runs in another container or process namespace. Stop it there");
  }
  const LockHolder watcher(*pid);
  for (const int signal : {SIGTERM, SIGKILL}) {
    watcher.send(signal);
    watcher.send(SIGCONT);  // It may have been suspended with Ctrl-Z.
    if (watcher.ends_in_time()) {
      return true;
    }
  }
  throw Error(
      ErrorCode::internal,
      fmt::format("the watcher (pid {}) does not end. Check whether a disk that it watches hangs", *pid));
}

}  // namespace planguard
