#pragma once

#include <list>
#include <map>
#include <optional>
#include <vector>

#include "watch/daemon/log/log.hpp"
#include "watch/daemon/timings.hpp"
#include "watch/os/supervised_command.hpp"
#include "watch/store/handoff_runs.hpp"

namespace planguard {

/// Where the commands' output goes.
std::string handoff_log_path();

/// Runs `handoff.run` for the queued handoffs. It never waits: its owner calls `collect` and `start_due` when
/// a child ends, when the store changes, and at `next_due`. Commands that it leaves unfinished stay pending.
class HandoffRunner {
 public:
  HandoffRunner(Log& log, const Clock& clock, const Timings& timings)
      : m_log(log), m_clock(clock), m_timings(timings) {}

  /// Kills the commands that are past their time limit. Needs no store.
  void enforce_timeouts();
  /// Stores and returns the outcome of each attempt that has ended.
  std::vector<HandoffRun> collect(Database& store);
  /// Starts the runs that were due at `due_by`, and that no other process has claimed.
  void start_due(Database& store, Instant due_by);

  Instant next_due() const;
  bool busy() const { return !m_attempts.empty(); }

 private:
  struct Attempt {
    HandoffRun run;
    Fd claim;
    /// Empty once it has ended. Then `run` holds the outcome, until the store does.
    std::optional<SupervisedCommand> command;
    int timeout_seconds = 0;
    Instant deadline;
  };

  /// A run's stored time is read once, when the run is first seen. So neither waiting for a turn nor setting
  /// the date changes its fate.
  struct Schedule {
    int64_t attempts = 0;
    Instant due;
    /// How long it had waited for a watcher.
    Milliseconds waited{};
  };

  Milliseconds wait_after(int64_t attempts) const;
  const Schedule& schedule_of(const HandoffRun& run);
  void begin(Database& store, Attempt& attempt);
  void conclude(Attempt& attempt, std::string_view state, std::string outcome);

  Log& m_log;
  const Clock& m_clock;
  Timings m_timings;
  std::list<Attempt> m_attempts;
  std::map<int64_t, Schedule> m_schedules;
  Instant m_next_start = k_never;
};

}  // namespace planguard
