#include <fstream>

#include "unit/daemon/stepped_watcher.hpp"
#include "watch/os/folder.hpp"

namespace planguard::test {
namespace {

using namespace std::chrono_literals;

/// Has recorded version 1 of `plan`.
struct RecordedPlan : SteppedWatcher {
  RecordedPlan() {
    write(plan, "one");
    pass(1s);
    REQUIRE(news() == Texts{"a.md 1"});
  }

  std::string plan = path("docs/plans/a.md");
};

TEST_CASE_METHOD(RecordedPlan, "a reported close is recorded at once, and the same bytes not again") {
  save(plan, "two");
  pass(0ms);
  CHECK(news() == Texts{"a.md 2"});
  save(plan, "two");
  pass(1s);
  CHECK(news().empty());
  CHECK(recorder.next_due() == k_never);
}

TEST_CASE_METHOD(RecordedPlan, "a change with no reported end waits for quiet") {
  write(plan, "two");
  recorder.nominate(plan, Hint::touched);
  clock.shift_date(GENERATE(0h, -1h, 1h));
  pass(timings.settle - 1ms);
  CHECK(news().empty());
  pass(1ms);
  CHECK(news() == Texts{"a.md 2"});
}

TEST_CASE_METHOD(RecordedPlan, "a file that never goes quiet is still recorded") {
  write(plan, "two");
  for (Milliseconds passed{}; passed < 20 * timings.settle; passed += 10ms) {
    REQUIRE(news().empty());
    recorder.nominate(plan, Hint::touched);
    pass(10ms);
  }
  CHECK(news() == Texts{"a.md 2"});
}

TEST_CASE_METHOD(RecordedPlan, "an absence is a deletion only once the grace is over") {
  remove_file(plan);
  recorder.nominate(plan, Hint::touched);
  pass(timings.settle + timings.grace - 1ms);
  REQUIRE(news().empty());
  SECTION("it stays away") {
    pass(1ms);
    CHECK(news() == Texts{"a.md deleted"});
  }
  SECTION("an editor puts the new text there") {
    save(plan, "two");
    pass(1s);
    CHECK(news() == Texts{"a.md 2"});
  }
}

TEST_CASE_METHOD(RecordedPlan, "a file that a writer keeps open waits for the close, but not for ever") {
  std::ofstream writer(plan);
  writer << "half" << std::flush;
  recorder.nominate(plan, Hint::writing);
  pass(timings.patience - 1s);
  REQUIRE(news().empty());
  SECTION("it is closed") {
    writer << " and whole";
    writer.close();
    recorder.nominate(plan, Hint::written);
    pass(0ms);
    CHECK(revisions(plan) == Texts{"one", "half and whole"});
  }
  SECTION("it stays open") {
    pass(2s);
    CHECK(revisions(plan) == Texts{"one", "half"});
  }
}

TEST_CASE_METHOD(RecordedPlan, "what cannot be a plan is warned of once, and holds up nothing") {
  make_symbolic_link(path("docs/plans/0.md"), plan);
  for (const char* text : {"two", "six"}) {
    recorder.nominate(path("docs/plans/0.md"), Hint::written);
    save(plan, text);
    pass(1s);
  }
  CHECK(news() == Texts{"a.md 2", "a.md 3"});
  REQUIRE(warnings.size() == 1);
  CHECK(contains(warnings[0], "0.md is a link"));
}

TEST_CASE_METHOD(RecordedPlan, "a plan that cannot be looked at is not taken for deleted") {
  rename_file(path("docs/plans"), path("docs/aside"));
  make_symbolic_link(path("docs/plans"), "plans");
  recorder.nominate(plan, Hint::touched);
  tracker.start_over();
  pass(10s);
  CHECK(news().empty());
  CHECK(contains(join(warnings, "\n"), plan));

  remove_file(path("docs/plans"));
  rename_file(path("docs/aside"), path("docs/plans"));
  save(plan, "two");
  pass(10s);
  CHECK(news() == Texts{"a.md 2"});
}

}  // namespace
}  // namespace planguard::test
