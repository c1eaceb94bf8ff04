#pragma once

#include <list>
#include <optional>
#include <set>
#include <vector>

#include "watch/daemon/handoff/runs.hpp"
#include "watch/daemon/log.hpp"
#include "watch/daemon/timings.hpp"
#include "watch/os/supervised_command.hpp"

namespace planguard {

/// Where the commands' output goes.
std::string handoff_log_path();

/// Runs `handoff.run` for the queued handoffs. It never waits: its owner calls `collect` and `start_due` when
/// a child ends, when the store changes, and at `next_due`. Commands that it leaves unfinished stay pending.
class HandoffRunner {
 public:
  HandoffRunner(Log& log, const Timings& timings) : m_log(log), m_timings(timings) {}

  /// Kills the commands that are past their time limit. Needs no store.
  void enforce_timeouts();
  /// Stores and returns the outcome of each attempt that has ended.
  std::vector<HandoffRun> collect(Database& store);
  /// Starts the runs that were due at `due_by`, in epoch milliseconds, and that no other process has claimed.
  void start_due(Database& store, int64_t due_by);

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

  void begin(Database& store, Attempt& attempt);
  void conclude(Attempt& attempt, std::string_view state, std::string outcome);

  Log& m_log;
  Timings m_timings;
  std::list<Attempt> m_attempts;
  /// Runs that were fresh when first seen, so that waiting for a turn does not make them stale.
  std::set<int64_t> m_fresh;
  Instant m_next_start = k_never;
};

}  // namespace planguard
