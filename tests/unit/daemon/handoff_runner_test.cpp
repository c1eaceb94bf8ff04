#include "watch/daemon/handoff_runner.hpp"

#include "unit/daemon/stepped_watcher.hpp"

namespace planguard::test {
namespace {

using namespace std::chrono_literals;

/// A queued handoff whose command cannot be started, so that each attempt ends at once.
struct QueuedHandoff : SteppedWatcher {
  QueuedHandoff() {
    user_policy("handoff: {run: [no-such-program]}\n");
    write(plan_file("s1"), "# Plan\n");
    REQUIRE(context("s1", "build")["handoff"] == true);
    clock.shift_date(Milliseconds(now_ms() - clock.epoch_ms()));
  }

  /// The state and the number of each attempt that ends then.
  Texts turn_after(Milliseconds span) {
    clock.advance(span);
    runner->start_due(database, clock.now());
    Texts ended;
    for (const HandoffRun& run : runner->collect(database)) {
      ended.push_back(fmt::format("{} {}", run.state, run.attempts));
    }
    return ended;
  }

  std::optional<HandoffRunner> runner{std::in_place, journal, clock, timings};
};

TEST_CASE_METHOD(QueuedHandoff, "setting the date back moves no attempt of a handoff command") {
  const auto shift = GENERATE(0h, -1h);
  const bool restarts = GENERATE(false, true);
  clock.shift_date(shift);
  REQUIRE(turn_after(0ms) == Texts{"pending 1"});
  for (const auto& [wait, outcome] : {std::pair(1s, "pending 2"), std::pair(4s, "failed 3")}) {
    clock.shift_date(shift);
    if (restarts) {
      runner.emplace(journal, clock, timings);
    }
    CHECK(turn_after(0ms).empty());
    CHECK(turn_after(wait - 1ms).empty());
    CHECK(turn_after(1ms) == Texts{outcome});
  }
}

TEST_CASE_METHOD(QueuedHandoff, "setting the date forward does not make a retry stale") {
  REQUIRE(turn_after(0ms) == Texts{"pending 1"});
  clock.shift_date(1h);
  CHECK(turn_after(0ms).empty());
  CHECK(turn_after(1s) == Texts{"pending 2"});
}

TEST_CASE_METHOD(QueuedHandoff, "a handoff that no watcher saw in time is skipped") {
  CHECK(turn_after(timings.stale + 1s) == Texts{"skipped 0"});
}

}  // namespace
}  // namespace planguard::test
