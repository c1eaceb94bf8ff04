#pragma once

#include <catch2/catch.hpp>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "support/stepped_clock.hpp"
#include "support/watching.hpp"
#include "watch/daemon/tracker.hpp"
#include "watch/store/store.hpp"

namespace planguard::test {

/// Reports nothing by itself: a test passes the hints.
struct ScriptedSource : EventSource {
  std::string_view name() const override { return "scripted"; }
  bool is_complete() const override { return true; }
  Arming arm(const WatchList& folders) override {
    return {std::exchange(armed, folders) != folders, problem};
  }

  WatchList armed;
  std::string problem;
};

struct EnteredProject : Watched {
  EnteredProject() { enter(); }
};

/// The watcher's parts on real files and a real store, with a clock that only `pass` moves.
struct SteppedWatcher : EnteredProject {
  /// Takes a turn now, and at each moment within `span` that the watcher asks for one.
  void pass(Milliseconds span) {
    for (const Instant end = clock.now() + span;;) {
      tracker.step(database);
      recorder.step(database);
      const Instant due =
          std::max(std::min(tracker.next_due(), recorder.next_due()), clock.now() + Milliseconds(1));
      clock.advance(std::chrono::ceil<Milliseconds>(std::min(due, end) - clock.now()));
      if (due > end) {
        break;
      }
    }
  }

  /// Writes a file in place, and reports its close.
  void save(const std::string& file, const std::string& text) {
    write(file, text);
    tracker.hear(path(file), Hint::written);
  }

  /// What was recorded since the last call, as "a.md 2" or "a.md deleted".
  Texts news() { return std::exchange(recorded, {}); }

  Texts recorded;
  Texts warnings;
  SteppedClock clock;
  Timings timings;
  Database database = open_store(StoreAccess::write);
  Log journal{[this](const std::string& warning) { warnings.push_back(warning); }};
  ScriptedSource source;
  Recorder recorder{
      journal, clock, timings, [this](const Observation& seen) {
        const bool deleted = seen.change == Observation::Change::deleted;
        recorded.push_back(fmt::format("{} {}", file_name_of(seen.plan.path),
                                       deleted ? "deleted" : std::to_string(seen.plan.version)));
      }};
  Tracker tracker{journal, clock, timings, Surveyor(journal, project), source, recorder};
};

}  // namespace planguard::test
