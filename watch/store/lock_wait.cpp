#include "watch/store/lock_wait.hpp"

#include <algorithm>

#include "watch/os/clock.hpp"

namespace planguard {

void LockWait::limit_total(int milliseconds) {
  m_deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(milliseconds);
}

bool LockWait::pause(int failed_attempts) {
  using namespace std::chrono_literals;
  const auto now = std::chrono::steady_clock::now();
  m_started = failed_attempts == 0 ? now : m_started;
  if (now >= m_deadline.value_or(m_started + std::chrono::milliseconds(k_longest_wait_ms))) {
    return false;
  }
  // A crowd that polls fast takes the processor from the lock's holder. Those who have waited long poll
  // faster than the crowd, and so go first.
  const std::chrono::microseconds span =
      now - m_started > 300ms ? 1000us : 250us * (1 << std::min(failed_attempts, 5));
  // The clock's last digits keep waiters out of step.
  sleep_for(span / 2 + std::chrono::microseconds(now.time_since_epoch().count() % span.count()));
  return true;
}

}  // namespace planguard
