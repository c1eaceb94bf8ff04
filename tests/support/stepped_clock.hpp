#pragma once

#include "watch/os/clock.hpp"

namespace planguard::test {

/// Stands still until it is stepped. Its date starts at the real one, which the times of files agree with.
class SteppedClock : public Clock {
 public:
  Instant now() const override { return m_now; }
  int64_t epoch_ms() const override { return m_epoch_ms; }

  void advance(Milliseconds span) {
    m_now += span;
    m_epoch_ms += span.count();
  }
  /// As when someone sets the date: no time passes.
  void shift_date(Milliseconds span) { m_epoch_ms += span.count(); }

 private:
  Instant m_now = instant_now();
  int64_t m_epoch_ms = now_ms();
};

}  // namespace planguard::test
