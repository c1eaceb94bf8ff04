#include "guard/sandbox/scratch/run.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "guard/sandbox/linux/scratch/kept_layer.hpp"
#include "guard/sandbox/linux/scratch/output_use.hpp"
#include "guard/sandbox/linux/scratch/session_folder.hpp"
#include "guard/sandbox/linux/scratch/sorting.hpp"
#include "guard/sandbox/linux/scratch/tree.hpp"
#include "guard/sandbox/scratch/layers.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

using Loss = Settlement::Loss;

/// Looking at a source takes about four microseconds, and any command waits for this many. One with a tool
/// that has built before waits for all. For the rest, the look comes afterwards, and only if they used
/// output.
constexpr size_t k_most_sources_at_start = 400;

int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

/// A file that a tool changed and put back may have its old time, and so look older than what was built
/// meanwhile.
void date_by_last_change(const std::string& file) {
  if (const auto info = look_at_entry(file)) {
    const std::array<timespec, 2> times{info->st_atim, info->st_ctim};
    utimensat(AT_FDCWD, file.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
  }
}

}  // namespace

ScratchRun::ScratchRun(const std::string& session, ScratchPlaces places, ScriptSurvey script)
    : m_places(std::move(places)), m_script(std::move(script)), m_start(now_ns()) {
  // An ordinary user's namespace knows one user and one group.
  if (const auto top = look_at_entry(m_places.worktree);
      top && geteuid() != 0 && (top->st_uid != geteuid() || top->st_gid != getegid())) {
    throw Error(ErrorCode::denied,
                "the project belongs to another user, or to a group that is not your main one");
  }
  m_session = std::make_shared<SessionFolder>(session);
  m_folder = fmt::format("{}/{}XXXXXX", scratch_directory(), k_scratch_run_prefix);
  m_lock = mkdtemp(m_folder.data()) == nullptr ? Fd() : open_plain_folder(m_folder);
  if (!m_lock) {
    throw system_failure("make a folder in", scratch_directory());
  }
  flock(m_lock.get(), LOCK_EX);
  const SessionFolder::Turn turn(*m_session);
  const bool builds =
      std::ranges::any_of(m_script.tools, [&](const auto& tool) { return m_session->is_builder(tool); });
  add_layer(m_places.worktree, builds ? k_all_sources : k_most_sources_at_start);
  for (const std::string& cache : m_places.caches) {
    add_layer(cache, k_all_sources);
  }
  if (const KeptLayer& worktree = *m_kept.front();
      worktree.freshness_at_start() == Freshness::fresh_at_a_glance) {
    m_output_use = std::make_shared<OutputUse>(worktree.layer(), worktree.base());
  }
}

void ScratchRun::add_layer(const std::string& place, size_t most_sources) {
  const auto kept =
      std::make_shared<KeptLayer>(Layer{.place = place,
                                        .kept = join_path(m_session->path(), fingerprint(place)),
                                        .upper = fmt::format("{}/upper{}", m_folder, m_kept.size()),
                                        .work = fmt::format("{}/work{}", m_folder, m_kept.size())},
                                  Sources{m_kept.empty(), m_places.apart}, most_sources);
  if (kept->freshness_at_start() == Freshness::stale) {
    m_session->note_untold_drop();
  }
  m_kept.push_back(kept);
  m_layers.push_back(kept->layer());
}

bool ScratchRun::take_news_of_drop() const {
  return m_session->take_untold_drop();
}

int ScratchRun::watch_for_trials(const std::string& folder) {
  if (m_script.only_runs_tools) {
    return -1;
  }
  auto names = m_script.names;
  for (const std::string_view step : split(folder, '/')) {
    names.emplace(step);
  }
  m_passing_files = std::make_shared<PassingFiles>(m_layers.front(), std::move(names), m_places.apart);
  return m_passing_files->descriptor();
}

void ScratchRun::hear_changes() {
  m_passing_files->hear();
}

void ScratchRun::on_mounted() {
  if (m_output_use) {
    m_output_use->hand_over_mount();
  }
}

Loss ScratchRun::keep_all(const std::vector<KeptLayer*>& written, bool mounted) {
  Loss loss = Loss::none;
  uint64_t added = 0;
  for (KeptLayer* kept : written) {
    added += size_of_tree(kept->layer().upper);
    const bool lasts = kept->keep(mounted, m_start, m_places.carried);
    if (kept != m_kept.front().get()) {
      continue;
    }
    for (const std::string& tool : m_script.tools) {
      m_session->note_builder(tool);
    }
    if (lasts) {
      m_session->take_untold_drop();
    } else {
      m_session->note_untold_drop();  // What earlier commands built has gone as well.
      loss = Loss::project_changed;
    }
  }
  if (const Loss excess = m_session->excess_after(added); excess != Loss::none) {
    m_session->drop();
    return excess;
  }
  return loss;
}

Settlement ScratchRun::sort_and_keep(bool mounted) {
  const Layer& worktree = m_layers.front();
  const Sightings seen = m_passing_files ? m_passing_files->so_far(mounted) : Sightings();
  const bool used_unchecked_output = m_output_use && m_output_use->was_used(mounted);
  const bool shares_files = std::ranges::any_of(m_kept, &KeptLayer::shares_files);
  if (shares_files) {
    const SessionFolder::Turn turn(*m_session);
    std::ranges::for_each(m_kept, &KeptLayer::subtract_shared);
  }
  SortedChanges changes = sort_changes(worktree, m_script, seen, m_places.carried);
  Settlement settlement{std::move(changes.dropped), std::move(changes.trials)};
  std::vector<KeptLayer*> written;
  for (const auto& kept : m_kept) {
    if (kept == m_kept.front() ? changes.has_output : !names_in_layer(kept->layer().upper).empty()) {
      written.push_back(kept.get());
    }
  }
  const SessionFolder::Turn turn(*m_session);
  if (!m_session->exists()) {
    return settlement;
  }
  if (used_unchecked_output && m_kept.front()->has_stale_base()) {
    settlement.loss = Loss::stale_base;
  } else if (written.empty()) {
    return settlement;
  } else if (settlement.dropped.empty() && settlement.trials.empty()) {
    for (const std::string& file : changes.rewritten) {
      date_by_last_change(join_path(worktree.upper, file));
    }
    settlement.loss = keep_all(written, mounted);
    return settlement;
  } else {
    settlement.loss = settlement.dropped.empty() ? Loss::trial : Loss::dropped_edits;
  }
  if (shares_files) {
    m_session->drop();
  }
  return settlement;
}

void ScratchRun::clear_away() {
  discard_tree(m_folder);
  if (std::ranges::count_if(m_kept, &KeptLayer::let_go) > 0) {
    sweep_scratch();
  }
}

Settlement ScratchRun::settle(bool mounted) {
  const auto finish = [&] {
    if (!mounted) {
      clear_away();
    }
  };
  try {
    Settlement settlement = sort_and_keep(mounted);
    finish();
    return settlement;
  } catch (const Error&) {
    finish();
    m_session->drop();
    throw;
  }
}

}  // namespace planguard
