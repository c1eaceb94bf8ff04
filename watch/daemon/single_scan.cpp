#include "watch/daemon/single_scan.hpp"

#include <csignal>
#include <thread>

#include "policy/base/text.hpp"
#include "watch/daemon/handoff/runner.hpp"
#include "watch/daemon/recorder.hpp"
#include "watch/daemon/store_link.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

constexpr Milliseconds k_child_poll{5};

void record_backlog(Database& store, Recorder& recorder, const Timings& timings,
                    const std::function<void(size_t, size_t)>& progress) {
  const size_t total = recorder.backlog();
  while (recorder.backlog() > 0) {
    std::this_thread::sleep_until(recorder.next_due());
    recorder.step(store);
    progress(total - recorder.backlog(), total);
  }
  // Long enough to tell a deletion from a save. A file that is still open then is left for the next scan.
  for (const Instant end = instant_now() + 2 * timings.grace; recorder.earliest_work() <= end;) {
    std::this_thread::sleep_until(recorder.next_due());
    recorder.step(store);
  }
}

std::vector<HandoffRun> run_due_handoffs(Database& store, HandoffRunner& runner) {
  std::signal(SIGCHLD, SIG_DFL);  // An inherited SIG_IGN would discard the commands' statuses.
  std::vector<HandoffRun> ended;
  const int64_t start = now_ms();
  for (runner.start_due(store, start); runner.busy();) {
    std::this_thread::sleep_for(k_child_poll);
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
  Recorder recorder(log, timings, [&](const Observation& observation) {
    report.changes.push_back({observation.plan.path, observation.plan.version,
                              observation.change == Observation::Change::deleted});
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

  HandoffRunner runner(log, timings);
  report.handoffs = run_due_handoffs(store, runner);
  return report;
}

}  // namespace planguard
