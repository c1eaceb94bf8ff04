#include "watch/daemon/recorder.hpp"

#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/folder_scan.hpp"
#include "watch/store/whereabouts.hpp"

namespace planguard {
namespace {

// A hook waits for the store's write lock by polling, so a long run of batches must leave gaps.
constexpr Milliseconds k_longest_reading{15};
constexpr Milliseconds k_pause_after_long_lock{10};
/// A file that never goes quiet is still looked at after this many settling times.
constexpr int k_most_settlings = 20;

bool is_recorded_as_present(Database& store, const std::string& path) {
  const auto plan = find_plan(store, path);
  return plan && plan->present;
}

}  // namespace

void Recorder::nominate(const std::string& path, Hint hint) {
  Candidate& candidate = m_candidates.try_emplace(path, Candidate{m_clock.now()}).first->second;
  if (hint != Hint::touched || candidate.hint == Hint::written) {
    candidate.hint = hint;
  }
  candidate.due = hint == Hint::written
                      ? m_clock.now()
                      : std::min(m_clock.now() + m_timings.settle,
                                 candidate.first_hint + k_most_settlings * m_timings.settle);
  candidate.steady_since = k_never;
  candidate.backoff.reset();
}

void Recorder::scan(Database& store, const Coverage& coverage) {
  std::vector<std::string> files;
  visit_strays(store, coverage, [&](std::string&& path) {
    if (reachable_entry(path)) {
      files.push_back(std::move(path));
    }
  });
  for (const auto& [directory, shape] : coverage.directories) {
    std::vector<std::string> problems;
    std::ranges::move(plan_files_in(directory, shape, problems), std::back_inserter(files));
    if (problems.empty()) {
      m_warnings.erase(directory);
    } else {
      warn_once(directory, problems.front());
    }
  }
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());

  // Row by row, because whole `Plan` values for every file would double the watcher's memory.
  std::vector<std::string> changed;
  std::vector<bool> stored(files.size());
  visit_present_plans(store, [&](std::string&& path, const std::string& stamp) {
    const auto found = std::ranges::lower_bound(files, path);
    const bool listed = found != files.end() && *found == path;
    if (listed) {
      stored[found - files.begin()] = true;
    }
    if ((listed || coverage.covers(path)) && file_stamp(path) != stamp) {
      changed.push_back(std::move(path));
    }
  });
  for (size_t index = 0; index < files.size(); ++index) {
    if (!stored[index]) {
      changed.push_back(std::move(files[index]));
    }
  }
  std::ranges::sort(changed, std::greater<>());
  m_backlog = std::move(changed);
}

/// If not, sets when to look again.
bool Recorder::is_at_rest(const FileState& state, Candidate& candidate) const {
  const Instant now = m_clock.now();
  if (std::exchange(candidate.stamp, state.stamp) != state.stamp || candidate.steady_since == k_never) {
    candidate.steady_since = now;
  }
  const auto steady = now - candidate.steady_since;
  const bool open = state.writer == Writers::present ||
                    (state.writer == Writers::unknown && candidate.hint == Hint::writing);
  if ((!state.stamp || (state.empty && state.age < m_timings.grace)) && steady < m_timings.grace) {
    candidate.due = candidate.steady_since + m_timings.grace;
  } else if (open && steady < m_timings.patience) {
    // The kernel reports a close just before it stops counting the writer, so the first waits are short.
    candidate.due = std::min(now + candidate.backoff.next(), now + m_timings.grace);
  } else if (state.writer == Writers::unknown && candidate.hint != Hint::written &&
             state.age < m_timings.settle) {
    candidate.due = now + m_timings.settle;
  } else {
    return true;
  }
  return false;
}

/// One bad file must not hold up the others.
void Recorder::postpone(const std::string& path, const Error& error) {
  warn_once(path, fmt::format("could not record {}: {}", path, error.what()));
  Candidate& candidate = m_candidates.at(path);
  candidate.failed = true;
  candidate.due = m_clock.now() + m_timings.grace + candidate.backoff.next();
}

/// False if there is nothing to record, now or later.
bool Recorder::read_if_at_rest(Database& store, const std::string& path, Candidate& candidate,
                               std::vector<Reading>& readings) {
  const FileState before = state_of_file(path, m_clock);
  if (!before.stamp && !is_recorded_as_present(store, path)) {
    m_warnings.erase(path);
    return false;
  }
  if (!is_at_rest(before, candidate)) {
    return true;
  }
  try {
    PlanLook look = look_at_plan(store, path);
    // A save may have begun meanwhile.
    if (const FileState after = state_of_file(path, m_clock);
        is_at_rest(after, candidate) && after.stamp == before.stamp) {
      readings.push_back({path, std::move(look)});
    }
  } catch (const Error& error) {
    if (error.code() == ErrorCode::corrupt) {
      throw;
    }
    postpone(path, error);
  }
  return true;
}

std::vector<Recorder::Reading> Recorder::read_due_files(Database& store, Instant start) {
  std::vector<Reading> readings;
  const auto has_time = [&] { return m_clock.now() < start + k_longest_reading; };
  for (auto entry = m_candidates.begin(); entry != m_candidates.end() && has_time();) {
    const bool stays =
        entry->second.due > start || read_if_at_rest(store, entry->first, entry->second, readings);
    entry = stays ? std::next(entry) : m_candidates.erase(entry);
  }
  // A hinted change is committed at once, not after a batch of scanned files.
  const bool takes_backlog =
      std::ranges::none_of(readings, [](const Reading& reading) { return reading.look.differs(); });
  for (; takes_backlog && !m_backlog.empty() && has_time(); m_backlog.pop_back()) {
    const auto [entry, is_new] = m_candidates.try_emplace(m_backlog.back(), Candidate{start});
    if (is_new && !read_if_at_rest(store, entry->first, entry->second, readings)) {
      m_candidates.erase(entry);
    }
  }
  return readings;
}

/// Returns the changes. A file that another process has recorded since its reading stays due.
std::vector<Observation> Recorder::record(Database& store, std::vector<Reading>&& readings) {
  std::vector<Observation> changes;
  Transaction transaction(store);
  for (auto& [path, look] : readings) {
    std::optional<Observation> observation;
    try {
      observation = record_look(store, std::move(look));
    } catch (const Error& error) {
      if (error.code() == ErrorCode::corrupt || !store.in_transaction()) {
        throw;
      }
      postpone(path, error);
    }
    if (!observation) {
      continue;
    }
    m_candidates.erase(path);
    if (observation->problem.empty()) {
      m_warnings.erase(path);
    } else {
      warn_once(path, "skipped: " + observation->problem);
    }
    if (observation->change != Observation::Change::none) {
      changes.push_back(std::move(*observation));
    }
  }
  transaction.commit();
  return changes;
}

void Recorder::step(Database& store) {
  if (m_clock.now() < m_pause_until) {
    return;
  }
  std::vector<Reading> readings = read_due_files(store, m_clock.now());
  if (m_backlog.empty()) {
    m_backlog.shrink_to_fit();
  }
  if (readings.empty()) {
    return;
  }
  const Instant locked = m_clock.now();
  const std::vector<Observation> changes = record(store, std::move(readings));
  if (m_clock.now() - locked > k_pause_after_long_lock) {
    m_pause_until = m_clock.now() + k_pause_after_long_lock;
  }
  for (const Observation& change : changes) {
    m_recorded(change);
    m_log.info(change.change == Observation::Change::deleted
                   ? fmt::format("deleted: {}", change.plan.path)
                   : fmt::format("recorded version {} of {}", change.plan.version, change.plan.path));
  }
}

Instant Recorder::earliest_work() const {
  Instant due = m_backlog.empty() ? k_never : Instant();
  for (const auto& [path, candidate] : m_candidates) {
    due = std::min(due, candidate.due);
  }
  return due;
}

std::vector<std::string> Recorder::waiting() const {
  std::vector<std::string> paths;
  paths.reserve(m_candidates.size());
  for (const auto& [path, candidate] : m_candidates) {
    paths.push_back(path);
  }
  return paths;
}

bool Recorder::has_failed(const std::string& path) const {
  return m_candidates.at(path).failed;
}

void Recorder::warn_once(const std::string& path, const std::string& message) {
  if (std::exchange(m_warnings[path], message) != message) {
    m_log.warn(message);
  }
}

}  // namespace planguard
