#pragma once

#include <chrono>
#include <optional>

namespace planguard {

/// For one lock, so that a command on a locked store answers within two seconds.
constexpr int k_longest_wait_ms = 1700;

/// How a process waits for the store. SQLite's own handler backs off to 100 ms, which lets newcomers starve
/// whoever has waited longest.
class LockWait {
 public:
  /// How long, from now on, all waits may take together.
  void limit_total(int milliseconds);
  /// Sleeps before the next attempt at one lock. False if the time is up.
  bool pause(int failed_attempts);

 private:
  std::chrono::steady_clock::time_point m_started;
  std::optional<std::chrono::steady_clock::time_point> m_deadline;
};

}  // namespace planguard
