#include "watch/daemon/recorder.hpp"

#include "policy/base/text.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

// A hook waits for the store's write lock by polling, so a long run of batches must leave gaps.
constexpr Milliseconds k_longest_batch{25};
constexpr Milliseconds k_pause_between_batches{10};
/// A file that never goes quiet is still looked at after this many settling times.
constexpr int k_most_settlings = 20;

bool is_recorded_as_present(Database& store, const std::string& path) {
  const auto plan = find_plan(store, path);
  return plan && plan->present;
}

}  // namespace

void Recorder::nominate(const std::string& path, Hint hint) {
  Candidate& candidate = m_candidates[path];
  if (hint != Hint::touched || candidate.hint == Hint::written) {
    candidate.hint = hint;
  }
  candidate.due = hint == Hint::written
                      ? instant_now()
                      : std::min(instant_now() + m_timings.settle,
                                 candidate.first_hint + k_most_settlings * m_timings.settle);
  candidate.steady_since = k_never;
  candidate.backoff.reset();
}

void Recorder::scan(Database& store, const Coverage& coverage) {
  std::vector<std::string> files;
  visit_strays(store, coverage, [&](std::string&& path) {
    if (path_exists(path)) {
      files.push_back(std::move(path));
    }
  });
  for (const auto& [directory, nested] : coverage.directories) {
    std::ranges::move(plan_files_in(directory, nested), std::back_inserter(files));
  }
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());

  // Row by row, because whole `Plan` values for every file would double the watcher's memory.
  std::vector<std::string> changed;
  std::vector<bool> stored(files.size());
  for (Rows rows = store.query("SELECT path, stamp FROM plans WHERE present"); rows.next();) {
    std::string path = rows.text(0);
    const auto found = std::ranges::lower_bound(files, path);
    const bool listed = found != files.end() && *found == path;
    if (listed) {
      stored[found - files.begin()] = true;
    }
    if ((listed || coverage.covers(path)) && file_stamp(path) != rows.text(1)) {
      changed.push_back(std::move(path));
    }
  }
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
  const Instant now = instant_now();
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

bool Recorder::record_if_at_rest(Batch& batch, const std::string& path, Candidate& candidate) {
  Transaction savepoint(batch.store);
  const std::optional<std::string> stamp = candidate.stamp;
  Observation observation = record_plan(batch.store, path);
  // A save may have begun since the last look. Then what was read is rolled back.
  if (const FileState after = state_of_file(path); !is_at_rest(after, candidate) || after.stamp != stamp) {
    return false;
  }
  savepoint.commit();
  if (observation.problem.empty()) {
    m_warnings.erase(path);
  } else {
    warn_once(path, "skipped: " + observation.problem);
  }
  if (observation.change != Observation::Change::none) {
    batch.changes.push_back(std::move(observation));
  }
  return true;
}

/// Whether the candidate is finished with.
bool Recorder::attempt(Batch& batch, const std::string& path, Candidate& candidate) {
  const FileState state = state_of_file(path);
  if (!state.stamp && !is_recorded_as_present(batch.store, path)) {
    m_warnings.erase(path);
    return true;
  }
  if (!is_at_rest(state, candidate)) {
    return false;
  }
  if (!batch.transaction) {
    batch.transaction.emplace(batch.store);
  }
  try {
    return record_if_at_rest(batch, path, candidate);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::corrupt || !batch.store.in_transaction()) {
      throw;
    }
    // One bad file must not hold up the others.
    warn_once(path, fmt::format("could not record {}: {}", path, error.what()));
    candidate.failed = true;
    candidate.due = instant_now() + m_timings.grace + candidate.backoff.next();
    return false;
  }
}

void Recorder::step(Database& store) {
  const Instant start = instant_now();
  if (start < m_pause_until) {
    return;
  }
  const auto has_time = [&] { return instant_now() < start + k_longest_batch; };
  Batch batch{store};
  for (auto entry = m_candidates.begin(); entry != m_candidates.end() && has_time();) {
    const bool finished = entry->second.due <= start && attempt(batch, entry->first, entry->second);
    entry = finished ? m_candidates.erase(entry) : std::next(entry);
  }
  // A hinted change is committed at once, not after a batch of scanned files.
  const bool takes_backlog = batch.changes.empty();
  for (; takes_backlog && !m_backlog.empty() && has_time(); m_backlog.pop_back()) {
    const std::string& path = m_backlog.back();
    if (Candidate candidate; !m_candidates.contains(path) && !attempt(batch, path, candidate)) {
      m_candidates.emplace(path, candidate);
    }
  }
  const bool was_long = !has_time();
  if (batch.transaction) {
    batch.transaction->commit();
  }
  if (was_long) {
    m_pause_until = instant_now() + k_pause_between_batches;
  }
  if (m_backlog.empty()) {
    m_backlog.shrink_to_fit();
  }
  for (const Observation& observation : batch.changes) {
    m_recorded(observation);
    m_log.info(
        observation.change == Observation::Change::deleted
            ? fmt::format("deleted: {}", observation.plan.path)
            : fmt::format("recorded version {} of {}", observation.plan.version, observation.plan.path));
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
