#include "guard/sandbox/scratch/run.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>

#include "guard/sandbox/linux/scratch/freshness.hpp"
#include "guard/sandbox/linux/scratch/tree.hpp"
#include "guard/sandbox/scratch/layers.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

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

}  // namespace

ScratchRun::ScratchRun(const std::string& session, const std::string& worktree,
                       const std::vector<std::string>& caches)
    : m_session(session), m_session_folder(scratch_folder_of(session)) {
  if (!is_directory(m_session_folder)) {
    sweep_scratch();
    make_directories(m_session_folder, S_IRWXU);
  }
  m_session_handle = open_folder(m_session_folder);
  m_folder = fmt::format("{}/{}XXXXXX", scratch_directory(), k_scratch_run_prefix);
  if (mkdtemp(m_folder.data()) == nullptr) {
    throw system_failure("make a folder in", scratch_directory());
  }
  m_lock = open_folder(m_folder);
  flock(m_lock.get(), LOCK_EX);
  add_layer(worktree);
  for (const std::string& cache : caches) {
    add_layer(cache);
  }
  const Turn turn(m_session_handle);
  if (is_directory(m_layers.front().kept)) {
    uncover_changes(m_layers.front().kept, worktree);
  }
}

void ScratchRun::add_layer(const std::string& place) {
  const Layer& layer =
      m_layers.emplace_back(Layer{.place = place,
                                  .kept = join_path(m_session_folder, fingerprint(place)),
                                  .upper = fmt::format("{}/upper{}", m_folder, m_layers.size()),
                                  .work = fmt::format("{}/work{}", m_folder, m_layers.size())});
  make_folder_like(layer.upper, place);
  mkdir(layer.work.c_str(), S_IRWXU);
}

uint64_t ScratchRun::keep(const Layer& layer, const std::vector<std::string>& paths, bool mounted) const {
  uint64_t added = 0;
  for (const std::string& path : paths) {
    make_folder_like(layer.kept, layer.place);
    for (size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
      make_folder_like(join_path(layer.kept, path.substr(0, slash)),
                       join_path(layer.place, path.substr(0, slash)));
    }
    added += size_of_tree(join_path(layer.upper, path));
    merge_tree(join_path(layer.upper, path), join_path(layer.kept, path), join_path(layer.place, path),
               mounted);
  }
  return added;
}

/// The running total counts replaced files too, so only a total past the bound calls for measuring.
bool ScratchRun::outgrows_bound(uint64_t added) const {
  const Fd file(openat(m_session_handle.get(), "size", O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  uint64_t total = 0;
  const bool known = pread(file.get(), &total, sizeof total, 0) == sizeof total;
  total = known && total + added <= k_max_scratch_size ? total + added : size_of_tree(m_session_folder);
  if (pwrite(file.get(), &total, sizeof total, 0) != sizeof total) {
    throw system_failure("write in", m_session_folder);
  }
  return total > k_max_scratch_size;
}

Settlement ScratchRun::settle(const GitView& git, bool mounted) {
  const Layer& worktree = m_layers.front();
  SortedChanges changes = sort_changes(worktree, git);
  Settlement settlement{std::move(changes.dropped)};
  // The session may have left Plan meanwhile.
  if (const Turn turn(m_session_handle); is_still_at(m_session_handle, m_session_folder)) {
    uint64_t added = 0;
    if (!changes.lasting.empty()) {
      added += keep(worktree, changes.lasting, mounted);
      note_covered_entries(worktree.kept, worktree.place);
    }
    for (auto cache = m_layers.begin() + 1; cache != m_layers.end(); ++cache) {
      added += keep(*cache, names_in_layer(cache->upper), mounted);
    }
    settlement.emptied = added > 0 && outgrows_bound(added);
    if (settlement.emptied) {
      drop_scratch(m_session);
    }
  }
  if (!mounted) {
    discard_tree(m_folder);
  }
  return settlement;
}

}  // namespace planguard
