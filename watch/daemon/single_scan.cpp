#include "watch/daemon/single_scan.hpp"

#include "policy/base/text.hpp"
#include "watch/daemon/handoff_runner.hpp"
#include "watch/daemon/recorder.hpp"
#include "watch/daemon/store_link.hpp"
#include "watch/daemon/surveyor.hpp"
#include "watch/os/clock.hpp"
#include "watch/verify/snapshot.hpp"

namespace planguard {
namespace {

constexpr Milliseconds k_child_poll{5};

void wait_until_due(const Recorder& recorder) {
  const Instant now = instant_now();
  sleep_for(std::chrono::ceil<Milliseconds>(std::max(recorder.next_due(), now) - now));
}

void record_backlog(Database& store, Recorder& recorder, const Timings& timings,
                    const std::function<void(size_t, size_t)>& progress) {
  const size_t total = recorder.backlog();
  while (recorder.backlog() > 0) {
    wait_until_due(recorder);
    recorder.step(store);
    progress(total - recorder.backlog(), total);
  }
  // Long enough to tell a deletion from a save. A file that is still open then is left for the next scan.
  for (const Instant end = instant_now() + 2 * timings.grace; recorder.earliest_work() <= end;) {
    wait_until_due(recorder);
    recorder.step(store);
  }
}

std::vector<HandoffRun> run_due_handoffs(Database& store, HandoffRunner& runner) {
  std::vector<HandoffRun> ended;
  const Instant start = instant_now();
  for (runner.start_due(store, start); runner.busy();) {
    sleep_for(k_child_poll);
    runner.enforce_timeouts();
    if (const auto runs = runner.collect(store); !runs.empty()) {
      ended.insert(ended.end(), runs.begin(), runs.end());
      runner.start_due(store, start);
    }
  }
  return ended;
}

}  // namespace

ScanReport scan_once(const std::optional<std::string>& own_root, const Timings& timings,
                     const std::function<void(size_t, size_t)>& progress) {
  ScanReport report;
  StoreLink link;
  Database& store = link.get();
  Log log([&](const std::string& warning) { report.warnings.push_back(warning); });
  Recorder recorder(log, real_clock(), timings, [&](const Observation& observation) {
    report.changes.push_back({observation.plan.path, observation.plan.version,
                              observation.change == Observation::Change::deleted,
                              observation.change == Observation::Change::returned});
  });

  recorder.scan(store, Surveyor(log, own_root).survey(store, true));
  record_backlog(store, recorder, timings, progress);
  for (const std::string& path : recorder.waiting()) {
    if (recorder.has_failed(path)) {
      report.failed = true;
    } else {
      log.warn(fmt::format("skipped: {} is still being written. Scan again when that has ended", path));
    }
  }

  take_handoff_snapshots(store);
  HandoffRunner runner(log, real_clock(), timings);
  report.handoffs = run_due_handoffs(store, runner);
  return report;
}

}  // namespace planguard
