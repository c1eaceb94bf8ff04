#include "guard/sandbox/scratch/run.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>

#include "guard/sandbox/linux/scratch/freshness.hpp"
#include "guard/sandbox/linux/scratch/output_use.hpp"
#include "guard/sandbox/linux/scratch/sorting.hpp"
#include "guard/sandbox/linux/scratch/tree.hpp"
#include "guard/sandbox/scratch/layers.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

using Loss = Settlement::Loss;

/// With less room left than this, the layers may take no more than they leave.
constexpr uint64_t k_ample_room = uint64_t{1} << 30;

/// Looking at a source takes about four microseconds, and any command waits for this many. One with a tool
/// that has built before waits for all. For the rest, the look comes afterwards, and only if they used
/// output.
constexpr size_t k_most_sources_at_start = 400;
constexpr size_t k_all_sources = std::numeric_limits<size_t>::max();

// Marks are empty files in a session's folder.
constexpr const char* k_untold_drop = "untold-drop";

/// The tool has left output in the worktree.
std::string builder_mark(const std::string& tool) {
  return "builder-" + fingerprint(tool);
}

void leave_mark(const Fd& folder, const std::string& name) {
  const Fd mark(openat(folder.get(), name.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
}

int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

Fd open_folder(const std::string& folder) {
  Fd handle(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!handle) {
    throw system_failure("open", folder);
  }
  return handle;
}

/// One command at a time changes a session's kept folders. Taking a turn also marks the session as in use.
class Turn {
 public:
  explicit Turn(const Fd& folder) : m_folder(folder.get()) {
    flock(m_folder, LOCK_EX);
    futimens(m_folder, nullptr);
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { flock(m_folder, LOCK_UN); }

 private:
  int m_folder;
};

/// The topmost layer that has a folder gives it its mode.
void make_folder_like(const std::string& folder, const std::string& real) {
  const auto model = look_at_entry(real);
  if (mkdir(folder.c_str(), S_IRWXU) == 0 && model) {
    chmod(folder.c_str(), model->st_mode | S_IRWXU);
  }
}

bool is_still_at(const Fd& handle, const std::string& path) {
  struct stat info {};
  const auto present = look_at_entry(path);
  return fstat(handle.get(), &info) == 0 && present && present->st_ino == info.st_ino;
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

ScratchRun::ScratchRun(const std::string& session, const std::string& worktree,
                       const std::vector<std::string>& caches, std::vector<std::string> apart,
                       ScriptSurvey script)
    : m_session(session),
      m_session_folder(scratch_folder_of(session)),
      m_apart(std::move(apart)),
      m_script(std::move(script)),
      m_start(now_ns()) {
  // An ordinary user's namespace knows one user and one group.
  if (const auto top = look_at_entry(worktree);
      top && geteuid() != 0 && (top->st_uid != geteuid() || top->st_gid != getegid())) {
    throw Error(ErrorCode::denied,
                "the project belongs to another user, or to a group that is not your main one");
  }
  if (!is_directory(m_session_folder)) {
    sweep_scratch();
    make_directories(m_session_folder, S_IRWXU);
  }
  m_session_handle = open_folder(m_session_folder);
  // Overlayfs mounts without them, and then fails to replace a folder.
  if (fgetxattr(m_session_handle.get(), "user.planguard", nullptr, 0) < 0 && errno == ENOTSUP) {
    throw Error(
        ErrorCode::storage,
        fmt::format("the file system of {} has no user.* attributes; point XDG_STATE_HOME at one that has",
                    scratch_directory()));
  }
  m_folder = fmt::format("{}/{}XXXXXX", scratch_directory(), k_scratch_run_prefix);
  if (mkdtemp(m_folder.data()) == nullptr) {
    throw system_failure("make a folder in", scratch_directory());
  }
  m_lock = open_folder(m_folder);
  flock(m_lock.get(), LOCK_EX);
  const Turn turn(m_session_handle);
  add_layer(worktree);
  for (const std::string& cache : caches) {
    add_layer(cache);
  }
}

bool ScratchRun::take_news_of_drop() const {
  return unlinkat(m_session_handle.get(), k_untold_drop, 0) == 0;
}

void ScratchRun::add_layer(const std::string& place) {
  const size_t index = m_layers.size();
  const Layer& layer = m_layers.emplace_back(Layer{.place = place,
                                                   .kept = join_path(m_session_folder, fingerprint(place)),
                                                   .upper = fmt::format("{}/upper{}", m_folder, index),
                                                   .work = fmt::format("{}/work{}", m_folder, index)});
  make_folder_like(layer.upper, place);
  mkdir(layer.work.c_str(), S_IRWXU);
  const bool builds = std::ranges::any_of(m_script.tools, [&](const auto& tool) {
    return faccessat(m_session_handle.get(), builder_mark(tool).c_str(), F_OK, 0) == 0;
  });
  const Freshness freshness = drop_if_stale(index, builds ? k_all_sources : k_most_sources_at_start);
  if (freshness == Freshness::stale) {
    leave_mark(m_session_handle, k_untold_drop);
  }
  if (const Fd& base = m_bases.emplace_back(open(layer.kept.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC))) {
    flock(base.get(), LOCK_SH);
    if (freshness == Freshness::fresh_at_a_glance) {
      m_output_use = std::make_shared<OutputUse>(layer, base.get());
    }
  }
}

Freshness ScratchRun::drop_if_stale(size_t index, size_t most_sources) const {
  const Layer& layer = m_layers[index];
  const Freshness freshness =
      is_directory(layer.kept) ? freshness_of(layer, {index == 0, m_apart}, most_sources) : Freshness::fresh;
  if (freshness == Freshness::stale) {
    forget_footing(layer);
    drop_scratch_folder(layer.kept);
  }
  return freshness;
}

int ScratchRun::watch_for_trials(const std::string& folder) {
  if (m_script.only_runs_tools) {
    return -1;
  }
  auto names = m_script.names;
  for (const std::string_view step : split(folder, '/')) {
    names.emplace(step);
  }
  m_passing_files = std::make_shared<PassingFiles>(m_layers.front(), names);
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

bool ScratchRun::has_stale_base() const {
  // A command that ran beside this one may have found out first.
  return !is_still_at(m_bases.front(), m_layers.front().kept) ||
         drop_if_stale(0, k_all_sources) == Freshness::stale;
}

bool ScratchRun::keep(size_t index, bool mounted) {
  const Layer& layer = m_layers[index];
  drop_if_stale(index, 0);
  // The upper folder has only what differs from its base.
  if (m_bases[index] && !is_still_at(m_bases[index], layer.kept)) {
    return false;
  }
  forget_footing(layer);
  make_folder_like(layer.kept, layer.place);
  m_shares_files = mounted;
  for (const std::string& name : names_in_layer(layer.upper)) {
    merge_tree(join_path(layer.upper, name), join_path(layer.kept, name), join_path(layer.place, name),
               mounted);
  }
  if (record_footing(layer, {index == 0, m_apart}, m_start)) {
    return true;
  }
  drop_scratch_folder(layer.kept);
  return false;
}

/// The running total counts replaced files too, so only a total that is too high calls for measuring.
Loss ScratchRun::excess_after(uint64_t added) const {
  struct statvfs disk {};
  const uint64_t room =
      fstatvfs(m_session_handle.get(), &disk) == 0 ? disk.f_bavail * disk.f_frsize : k_ample_room;
  const uint64_t bound = room < k_ample_room ? room : k_max_scratch_size;
  const Fd file(openat(m_session_handle.get(), "size", O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  uint64_t total = 0;
  const bool known = pread(file.get(), &total, sizeof total, 0) == sizeof total;
  total = known && total + added <= bound ? total + added : size_of_tree(m_session_folder);
  if (total > bound) {
    return room < k_ample_room ? Loss::disk_full : Loss::too_large;
  }
  if (pwrite(file.get(), &total, sizeof total, 0) != sizeof total) {
    throw system_failure("write in", m_session_folder);
  }
  return Loss::none;
}

Loss ScratchRun::keep_all(const std::vector<size_t>& written, bool mounted) {
  if (written.front() == 0) {
    take_news_of_drop();
    for (const std::string& tool : m_script.tools) {
      leave_mark(m_session_handle, builder_mark(tool));
    }
  }
  Loss loss = Loss::none;
  uint64_t added = 0;
  for (const size_t index : written) {
    added += size_of_tree(m_layers[index].upper);
    if (!keep(index, mounted) && index == 0) {
      loss = Loss::project_changed;
    }
  }
  if (const Loss excess = excess_after(added); excess != Loss::none) {
    drop_scratch(m_session);
    return excess;
  }
  return loss;
}

Settlement ScratchRun::sort_and_keep(bool mounted) {
  const Layer& worktree = m_layers.front();
  const Sightings seen = m_passing_files ? m_passing_files->so_far(mounted, m_apart) : Sightings();
  const bool used_unchecked_output = m_output_use && m_output_use->was_used(mounted);
  SortedChanges changes = sort_changes(worktree, m_script, seen);
  Settlement settlement{std::move(changes.dropped), std::move(changes.trials)};
  std::vector<size_t> written;
  for (size_t index = 0; index < m_layers.size(); ++index) {
    if (index == 0 ? changes.has_output : !names_in_layer(m_layers[index].upper).empty()) {
      written.push_back(index);
    }
  }
  const Turn turn(m_session_handle);
  // The session may have left Plan meanwhile.
  if (!is_still_at(m_session_handle, m_session_folder)) {
    return settlement;
  }
  if (used_unchecked_output && has_stale_base()) {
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
  if (m_shares_files) {
    drop_scratch(m_session);
  }
  return settlement;
}

void ScratchRun::clear_away() {
  discard_tree(m_folder);
  bool outlived_base = false;
  for (size_t index = 0; index < m_layers.size(); ++index) {
    if (m_bases[index]) {
      flock(m_bases[index].get(), LOCK_UN);
      outlived_base = outlived_base || !is_still_at(m_bases[index], m_layers[index].kept);
    }
  }
  if (outlived_base) {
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
    drop_scratch(m_session);
    throw;
  }
}

}  // namespace planguard
