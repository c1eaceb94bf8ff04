#pragma once

#include <algorithm>
#include <chrono>

#include "watch/os/clock.hpp"

namespace planguard {

/// The watcher's waits. docs/watcher.md explains each.
struct Timings {
  /// The quiet after a change that nothing is known to have finished.
  Milliseconds settle{50};
  /// How long a plan must stay absent or empty before that is more than a step of a save.
  Milliseconds grace{500};
  /// How long a plan that a writer keeps open must stay unchanged before it is recorded anyway.
  Milliseconds patience = std::chrono::minutes(1);
  /// Between full scans, while events can be trusted and while they cannot.
  Milliseconds rescan = std::chrono::minutes(5);
  Milliseconds poll = std::chrono::seconds(2);
  /// After this long without work, an autostarted watcher exits.
  Milliseconds idle = std::chrono::minutes(30);
  /// Before a failed `handoff.run` is tried again for the first time.
  Milliseconds retry = std::chrono::seconds(1);
  /// A handoff that waited longer than this for a watcher is skipped.
  Milliseconds stale = std::chrono::minutes(10);
};

/// Waits that double, up to a bound.
class Backoff {
 public:
  Backoff(std::chrono::microseconds first, std::chrono::microseconds longest)
      : m_first(first), m_longest(longest), m_next(first) {}

  std::chrono::microseconds next() {
    const auto wait = std::min(m_next, m_longest);
    m_next = 2 * wait;
    return wait;
  }
  void reset() { m_next = m_first; }

 private:
  std::chrono::microseconds m_first;
  std::chrono::microseconds m_longest;
  std::chrono::microseconds m_next;
};

}  // namespace planguard
