#pragma once

#include <memory>
#include <string>

#include "watch/daemon/control.hpp"
#include "watch/daemon/lookouts.hpp"
#include "watch/daemon/recorder.hpp"
#include "watch/daemon/surveyor.hpp"

namespace planguard {

/// Keeps the watches on the right folders, and turns hints and scans into the recorder's work.
class Tracker {
 public:
  Tracker(Log& log, const Clock& clock, const Timings& timings, Surveyor surveyor, EventSource& source,
          Recorder& recorder)
      : m_log(log),
        m_clock(clock),
        m_timings(timings),
        m_surveyor(std::move(surveyor)),
        m_source(source),
        m_recorder(recorder) {}

  void hear(const std::string& path, Hint hint);
  /// The store may have new projects or sessions.
  void survey_soon();
  /// Trusts nothing that it knew.
  void start_over() { m_scan_due = Instant(); }

  void step(Database& store);
  Instant next_due() const { return std::min(m_survey_due, m_scan_due); }
  /// Fills in the source, the count of directories and any problem.
  void describe(WatcherReport& report) const;

 private:
  void reread_soon();
  bool arm();
  bool polls() const { return !m_source.is_complete() || !m_watch_problem.empty(); }

  Log& m_log;
  const Clock& m_clock;
  Timings m_timings;
  Surveyor m_surveyor;
  EventSource& m_source;
  Recorder& m_recorder;

  Coverage m_coverage;
  PathSet m_landmarks;
  std::string m_watch_problem;
  Instant m_last_survey;
  Instant m_survey_due = k_never;
  Instant m_scan_due;
  /// The next survey must read the policies and set the watches again.
  bool m_reread = false;
};

}  // namespace planguard
