#include "watch/daemon/control.hpp"

#include "policy/base/text.hpp"
#include "watch/daemon/instance.hpp"
#include "watch/daemon/log/log.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/command.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/process.hpp"

namespace planguard {
namespace {

constexpr std::chrono::seconds k_time_to_stop{10};

bool holds_the_lock(int pid) {
  const auto holder = lock_holder();
  return holder && holder->pid == pid;
}

bool ends_in_time(const OtherProcess& watcher, int pid) {
  // A watcher that has let go of the lock has only to exit, or to be reaped.
  constexpr Milliseconds k_time_to_exit{500};
  for (const Instant deadline = instant_now() + k_time_to_stop; instant_now() < deadline;) {
    if (!holds_the_lock(pid)) {
      watcher.has_ended(k_time_to_exit);
      return true;
    }
    watcher.has_ended(Milliseconds(10));
  }
  return false;
}

void end_watcher(int pid) {
  if (pid == 0) {
    throw Error(ErrorCode::denied,
                "the watcher runs in another container or process namespace. Stop it there");
  }
  const OtherProcess watcher(pid);
  for (const auto signal : {&OtherProcess::ask_to_end, &OtherProcess::force_to_end}) {
    if (holds_the_lock(pid)) {
      (watcher.*signal)();
    }
    if (ends_in_time(watcher, pid)) {
      return;
    }
  }
  throw Error(
      ErrorCode::internal,
      fmt::format("the watcher (pid {}) does not end. Check whether a disk that it watches hangs", pid));
}

std::string summarise(const WatcherHealth& health) {
  const WatcherReport& report = health.report;
  const std::string problem = report.problem.empty() ? "" : "; " + report.problem;
  if (!health.running) {
    return "not running" + problem;
  }
  const std::string activity = report.ready
                                   ? fmt::format("watching {} plans director{} ({})", report.directories,
                                                 report.directories == 1 ? "y" : "ies", report.source)
                                   : "starting";
  return fmt::format("running{}, {}{}", health.pid != 0 ? fmt::format(" as pid {}", health.pid) : "",
                     activity, problem);
}

WatcherHealth examine_lock() {
  WatcherHealth health;
  if (const auto holder = lock_holder()) {
    health = {.running = true, .pid = holder->pid, .report = published_report()};
    if (holder->outdated) {
      health.report.problem =
          "it is an older planguard, which cannot use this store. `planguard watch` replaces it";
    }
  } else if (starts_keep_failing()) {
    health.report.problem = "its last starts failed. `planguard watch` shows why";
  }
  return health;
}

void launch_watcher() {
  try {
    start_detached({.argv = {runnable_self(), "watch", "--autostarted"},
                    .directory = "/",
                    .environment = {{"PLANGUARD_AGENT", std::nullopt}}});
  } catch (const Error& error) {
    Log([](const std::string&) {}).warn(fmt::format("could not start: {}", error.what()));
  }
}

}  // namespace

void start_watcher_if_absent() noexcept {
  try {
    if (const auto holder = lock_holder(); (!holder || holder->outdated) && may_attempt_start()) {
      launch_watcher();
    }
  } catch (const std::exception&) {
    return;  // No verdict depends on the watcher, and `watch status` shows that it is missing.
  }
}

WatcherHealth watcher_health() {
  WatcherHealth health;
  try {
    health = examine_lock();
    health.summary = summarise(health);
  } catch (const Error& error) {
    health.report.problem = error.what();
    health.summary = "unknown; " + health.report.problem;
  }
  return health;
}

bool stop_watcher() {
  const auto holder = lock_holder();
  if (holder) {
    end_watcher(holder->pid);
  }
  return holder.has_value();
}

bool stop_outdated_watcher() {
  const auto holder = lock_holder();
  if (!holder || !holder->outdated) {
    return false;
  }
  end_watcher(holder->pid);
  return true;
}

}  // namespace planguard
