#include "guard/sandbox/linux/scratch/passing_files.hpp"

#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"

namespace planguard {
namespace {

/// Each takes about a tenth of a millisecond.
constexpr size_t k_most_prepared = 32;

/// File times tick this coarsely on some kernels, so a shorter trial cannot be told from a single change.
constexpr int64_t k_longest_tick_ns = 10'000'000;

/// Its names changed for some time before anyone watched.
bool may_have_seen_a_trial(const std::string& folder) {
  struct statx info {};
  return statx(AT_FDCWD, folder.c_str(), AT_SYMLINK_NOFOLLOW, STATX_MTIME | STATX_BTIME, &info) == 0 &&
         ((info.stx_mask & STATX_BTIME) == 0 ||
          nanoseconds_of(info.stx_mtime) - nanoseconds_of(info.stx_btime) > k_longest_tick_ns);
}

/// The command has neither replaced it nor changed its mode.
bool is_as_prepared(const std::string& folder, const std::string& real) {
  const auto own = look_at_entry(folder);
  const auto model = look_at_entry(real);
  return own && model && S_ISDIR(own->st_mode) && own->st_mode == model->st_mode && !is_opaque(folder);
}

bool lies_apart(const std::string& path, const std::vector<std::string>& apart, const std::string& top) {
  return std::ranges::any_of(
      apart, [&](const std::string& place) { return place != top && is_within(path, place); });
}

}  // namespace

// The upper folder is no worktree, so only `.gitignore` files count, and no watch waits for git to start.
PassingFiles::PassingFiles(const Layer& layer, const std::set<std::string, std::less<>>& names)
    : m_layer(layer),
      m_ignores(layer.upper, [this](const std::string& folder) { return ignore_file_of(m_layer, folder); }),
      m_queue(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  prepare("", names);
  watch("");
  // The command has not started, so only a watch that failed is a reason for doubt.
  for (const auto& [number, prefix] : m_prefixes) {
    m_seen.unwatched.erase(prefix);
  }
}

void PassingFiles::prepare(const std::string& prefix, const std::set<std::string, std::less<>>& names) {
  for (const std::string& name : names_in_folder(join_path(m_layer.place, prefix))) {
    if (!names.contains(name) || m_seen.prepared.size() >= k_most_prepared) {
      continue;
    }
    const std::string path = prefix + name;
    const std::string upper = join_path(m_layer.upper, path);
    const std::string kept = join_path(m_layer.kept, path);
    const auto real = look_at_entry(join_path(m_layer.place, path));
    // It must look just as the real one does, and bring back nothing that an earlier command removed.
    const bool can_mirror = real && S_ISDIR(real->st_mode) && (real->st_mode & S_IRWXU) == S_IRWXU &&
                            real->st_uid == geteuid() && real->st_gid == getegid() &&
                            (!look_at_entry(kept) || (is_plain_folder(kept) && !is_opaque(kept)));
    if (can_mirror && !m_ignores.matches(path, true) && mkdir(upper.c_str(), S_IRWXU) == 0) {
      m_seen.prepared.insert(path + '/');
      prepare(path + '/', names);
      const std::array<timespec, 2> times{real->st_atim, real->st_mtim};
      chmod(upper.c_str(), real->st_mode);
      utimensat(AT_FDCWD, upper.c_str(), times.data(), 0);
    }
  }
}

void PassingFiles::hear() {
  alignas(inotify_event) std::array<char, 16384> buffer;
  try {
    for (ssize_t size = 0; (size = read(m_queue.get(), buffer.data(), buffer.size())) > 0;) {
      for (ssize_t offset = 0; offset < size;) {
        const auto& event = *reinterpret_cast<const inotify_event*>(buffer.data() + offset);
        offset += static_cast<ssize_t>(sizeof event + event.len);
        hear(event);
      }
    }
  } catch (const Error&) {
    m_seen.unwatched.emplace();
  }
}

void PassingFiles::hear(const inotify_event& event) {
  if ((event.mask & IN_Q_OVERFLOW) != 0) {
    m_seen.unwatched.emplace();
  } else if ((event.mask & IN_IGNORED) != 0) {
    m_prefixes.erase(event.wd);
  }
  const auto folder = m_prefixes.find(event.wd);
  if (folder == m_prefixes.end() || event.len == 0) {
    return;
  }
  const std::string path = folder->second + event.name;
  const bool is_folder = (event.mask & IN_ISDIR) != 0;
  if ((event.mask & IN_DELETE) != 0) {
    m_seen.removed.insert(path);
  } else if ((event.mask & IN_MOVED_FROM) != 0) {
    m_leaving[event.cookie] = path;
    if (is_folder) {
      std::erase_if(m_prefixes,
                    [moved = path + '/'](const auto& watched) { return watched.second.starts_with(moved); });
    }
  } else {
    if (const auto origin = m_leaving.extract(event.cookie)) {
      (parent_of('/' + origin.mapped()) == parent_of('/' + path) ? m_seen.renamed : m_seen.removed)
          .insert(origin.mapped());
    }
    if (is_folder && !m_ignores.matches(path, true)) {
      watch(path + '/');
    }
  }
}

void PassingFiles::watch(const std::string& prefix) {
  // Without the last slash, which would follow a link.
  const std::string folder = normal_path(join_path(m_layer.upper, prefix));
  const int number = inotify_add_watch(m_queue.get(), folder.c_str(),
                                       IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR | IN_DONT_FOLLOW);
  if (number < 0 ? errno != ENOENT && errno != ENOTDIR
                 : m_prefixes.insert_or_assign(number, prefix).second && may_have_seen_a_trial(folder)) {
    m_seen.unwatched.insert(prefix);
  }
  for (const std::string& name : names_in_folder(folder)) {
    if (is_plain_folder(join_path(folder, name)) && !m_ignores.matches(prefix + name, true)) {
      watch(prefix + name + '/');
    }
  }
}

// From the top down, so as to follow no link that the command has put in the place of a folder.
void PassingFiles::remove_unused(const std::string& prefix) const {
  for (const std::string& name : names_in_folder(join_path(m_layer.upper, prefix))) {
    const std::string path = prefix + name;
    const std::string folder = join_path(m_layer.upper, path);
    if (m_seen.prepared.contains(path + '/') && is_as_prepared(folder, join_path(m_layer.place, path))) {
      remove_unused(path + '/');
      rmdir(folder.c_str());
    }
  }
}

Sightings PassingFiles::so_far(bool mounted, const std::vector<std::string>& apart) {
  hear();
  for (const auto& [rename, path] : std::exchange(m_leaving, {})) {
    m_seen.removed.insert(path);
  }
  if (!mounted) {
    remove_unused("");
  }
  // What is there again is judged as it is. The plans are carried out of the layer, with the folders above
  // them.
  const auto is_excused = [&](const std::string& path) {
    const std::string real = join_path(m_layer.place, path);
    return look_at_entry(join_path(m_layer.upper, path)) || lies_apart(real, apart, m_layer.place) ||
           std::ranges::any_of(apart, [&](const std::string& place) { return is_within(place, real); });
  };
  Sightings seen = m_seen;
  std::erase_if(seen.removed, is_excused);
  std::erase_if(seen.renamed, is_excused);
  std::erase_if(seen.unwatched, [&](const std::string& prefix) {
    return lies_apart(normal_path(join_path(m_layer.place, prefix)), apart, m_layer.place);
  });
  return seen;
}

}  // namespace planguard
