#include "unit/daemon/stepped_watcher.hpp"

namespace planguard::test {
namespace {

using namespace std::chrono_literals;

bool hears_saves_in(const SteppedWatcher& watcher, const std::string& folder) {
  const auto found = watcher.source.armed.find(watcher.path(folder));
  return found != watcher.source.armed.end() && (found->second & k_saves) != 0;
}

TEST_CASE_METHOD(SteppedWatcher, "a plans directory is watched for until it appears, and then scanned") {
  pass(1s);
  CHECK_FALSE(hears_saves_in(*this, "docs/plans"));
  write("docs/plans/a.md", "one");
  tracker.hear(path("docs"), Hint::touched);
  pass(timings.settle - 1ms);
  CHECK(news().empty());
  pass(1ms);
  CHECK(hears_saves_in(*this, "docs/plans"));
  CHECK(news() == Texts{"a.md 1"});
}

TEST_CASE_METHOD(SteppedWatcher, "a change that no event reported is found by a scan") {
  write("docs/plans/b.txt", "no plan");
  pass(1s);
  write("docs/plans/a.md", "one");
  clock.shift_date(-1h);
  pass(timings.rescan - 1001ms);
  REQUIRE(news().empty());
  SECTION("on the timer") {
    pass(1ms);
  }
  SECTION("at once after an overflow") {
    tracker.hear("", Hint::lost);
    pass(0ms);
    CHECK(warnings.size() == 1);
  }
  CHECK(news() == Texts{"a.md 1"});
}

TEST_CASE_METHOD(SteppedWatcher, "without watches it warns once and polls") {
  source.problem = "no watches are left";
  pass(1s);
  write("docs/plans/a.md", "one");
  pass(timings.poll);
  CHECK(news() == Texts{"a.md 1"});
  pass(3 * timings.poll);
  CHECK(warnings == Texts{"no watches are left. Polling instead"});
  WatcherReport report;
  tracker.describe(report);
  CHECK(report.source == "polling");
}

TEST_CASE_METHOD(SteppedWatcher, "a policy's edit moves the watch, and a broken one leaves it") {
  write("moved/a.md", "one");
  pass(1s);
  REQUIRE(news().empty());
  save(".planguard.yaml", "plans: {directory: moved}\n");
  pass(timings.settle);
  CHECK(news() == Texts{"a.md 1"});

  save(".planguard.yaml", "plans: [broken\n");
  pass(1s);
  CHECK(hears_saves_in(*this, "moved"));
  CHECK(warnings.size() == 1);
}

TEST_CASE_METHOD(SteppedWatcher, "a burst of commits shares one survey") {
  pass(1s);
  tracker.survey_soon();
  pass(0ms);
  tracker.survey_soon();
  const Instant due = tracker.next_due();
  CHECK(due == clock.now() + 100ms);
  pass(99ms);
  tracker.survey_soon();
  CHECK(tracker.next_due() == due);
}

}  // namespace
}  // namespace planguard::test
