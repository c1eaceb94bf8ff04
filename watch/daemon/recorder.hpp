#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "policy/base/error.hpp"
#include "watch/daemon/coverage.hpp"
#include "watch/daemon/file_state.hpp"
#include "watch/daemon/log/log.hpp"
#include "watch/os/file_events.hpp"
#include "watch/plans/recording.hpp"

namespace planguard {

/// Decides when a nominated file is at rest, and records it then. It never sleeps: its owner calls `step`.
class Recorder {
 public:
  /// `recorded` hears of each change once it is committed.
  Recorder(Log& log, const Clock& clock, const Timings& timings,
           std::function<void(const Observation&)> recorded)
      : m_log(log), m_clock(clock), m_timings(timings), m_recorded(std::move(recorded)) {}

  void nominate(const std::string& path, Hint hint);
  /// Nominates each covered file that differs from the store. Hinted files go ahead of these.
  void scan(Database& store, const Coverage& coverage);

  /// Reads what is due, and then records it in one short transaction. If that throws, only a new scan
  /// makes up for it.
  void step(Database& store);
  /// When `step` should next be called.
  Instant next_due() const { return std::max(earliest_work(), m_pause_until); }
  /// As `next_due`, without the pause after a long step.
  Instant earliest_work() const;

  /// How many scanned files have not been looked at yet.
  size_t backlog() const { return m_backlog.size(); }
  /// The files that were looked at and are not at rest, or could not be recorded.
  std::vector<std::string> waiting() const;
  bool has_failed(const std::string& path) const;

 private:
  struct Candidate {
    Instant first_hint;
    Instant due = first_hint;
    Hint hint = Hint::touched;
    /// The stamp at the last look, and since when it has been so.
    std::optional<std::string> stamp;
    Instant steady_since = k_never;
    Backoff backoff{Milliseconds(1), std::chrono::seconds(5)};
    bool failed = false;
  };
  /// A file that was read while at rest.
  struct Reading {
    std::string path;
    PlanLook look;
  };

  bool is_at_rest(const FileState& state, Candidate& candidate) const;
  bool read_if_at_rest(Database& store, const std::string& path, Candidate& candidate,
                       std::vector<Reading>& readings);
  std::vector<Reading> read_due_files(Database& store, Instant start);
  std::vector<Observation> record(Database& store, std::vector<Reading>&& readings);
  void postpone(const std::string& path, const Error& error);
  void warn_once(const std::string& path, const std::string& message);

  Log& m_log;
  const Clock& m_clock;
  Timings m_timings;
  std::function<void(const Observation&)> m_recorded;
  std::map<std::string, Candidate> m_candidates;
  /// In reverse order.
  std::vector<std::string> m_backlog;
  Instant m_pause_until;
  /// The last warning about each path.
  std::map<std::string, std::string> m_warnings;
};

}  // namespace planguard
