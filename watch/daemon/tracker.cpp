#include "watch/daemon/tracker.hpp"

#include "watch/os/file.hpp"

namespace planguard {
namespace {

/// A survey reads every session, so a burst of commits shares one.
constexpr Milliseconds k_between_surveys{100};
/// Polling takes at most this fraction of the time, however many plans there are.
constexpr int k_poll_share = 20;

}  // namespace

void Tracker::hear(const std::string& path, Hint hint) {
  if (hint == Hint::lost) {
    m_log.warn("the system's event queue overflowed; scanning everything");
    start_over();
    return;
  }
  if (const std::string plan = m_coverage.plan_at(path); !plan.empty()) {
    m_recorder.nominate(plan, hint);
  }
  const auto is_new_subfolder = [&] { return m_coverage.holds_plans(path) && is_directory(path); };
  if (m_landmarks.contains(path) || m_coverage.is_signpost(path) || is_new_subfolder()) {
    reread_soon();
  }
}

void Tracker::survey_soon() {
  m_survey_due = std::min(m_survey_due, m_last_survey + k_between_surveys);
}

/// Not at once, because a policy may be half saved and a checkout half done.
void Tracker::reread_soon() {
  m_reread = true;
  m_survey_due = std::min(m_survey_due, m_clock.now() + m_timings.settle);
}

/// Whether changes may have been missed.
bool Tracker::arm() {
  Lookouts lookouts = lookouts_for(m_coverage);
  const Arming arming = m_source.arm(lookouts.folders);
  m_landmarks = std::move(lookouts.landmarks);
  const bool newly_short = m_watch_problem.empty() && !arming.problem.empty();
  if (newly_short) {
    m_log.warn(arming.problem + ". Polling instead");
  }
  m_watch_problem = arming.problem;
  if (arming.changed) {
    reread_soon();  // A folder or a policy may have changed between reading it and watching it.
  }
  return arming.changed || newly_short;
}

void Tracker::step(Database& store) {
  const Instant start = m_clock.now();
  if (start < next_due()) {
    return;
  }
  bool scans = start >= m_scan_due;
  const bool rereads = std::exchange(m_reread, false) || scans;
  m_survey_due = k_never;
  const Coverage before = std::exchange(m_coverage, m_surveyor.survey(store, rereads));
  if (rereads || m_coverage != before) {
    scans |= arm() || m_coverage.directories != before.directories;
  }
  if (scans) {
    m_recorder.scan(store, m_coverage);
  } else if (m_coverage.stray_hashes != before.stray_hashes) {
    visit_strays(store, m_coverage, [&](const std::string& file) {
      if (!before.covers(file)) {
        m_recorder.nominate(file, Hint::touched);
      }
    });
  }
  m_last_survey = m_clock.now();
  if (scans) {
    const auto least = k_poll_share * std::chrono::ceil<Milliseconds>(m_last_survey - start);
    m_scan_due = m_last_survey + std::max(polls() ? m_timings.poll : m_timings.rescan, least);
  }
}

void Tracker::describe(WatcherReport& report) const {
  report.source = m_watch_problem.empty() ? m_source.name() : "polling";
  report.directories = static_cast<int64_t>(m_coverage.directories.size());
  report.problem = m_watch_problem;
}

}  // namespace planguard
