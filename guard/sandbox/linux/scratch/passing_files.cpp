#include "guard/sandbox/linux/scratch/passing_files.hpp"

#include <fcntl.h>
#include <sys/inotify.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "guard/sandbox/linux/scratch/output_rules.hpp"
#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "watch/os/inotify.hpp"

namespace planguard {
namespace {

/// A server that a command leaves running could otherwise fill the keeper's memory.
constexpr size_t k_most_sightings = 10'000;

/// File times tick this coarsely on some kernels, so a shorter trial cannot be told from a single change.
constexpr int64_t k_longest_tick_ns = 10'000'000;

/// Its names changed for some time before anyone watched.
bool may_have_seen_a_trial(const std::string& folder) {
  struct statx info {};
  return statx(AT_FDCWD, folder.c_str(), AT_SYMLINK_NOFOLLOW, STATX_MTIME | STATX_BTIME, &info) == 0 &&
         ((info.stx_mask & STATX_BTIME) == 0 ||
          nanoseconds_of(info.stx_mtime) - nanoseconds_of(info.stx_btime) > k_longest_tick_ns);
}

}  // namespace

// The upper folder is no worktree, so only `.gitignore` files count, and no watch waits for git to start.
PassingFiles::PassingFiles(const Layer& layer, std::set<std::string, std::less<>> names,
                           std::vector<std::string> apart)
    : m_layer(layer),
      m_names(std::move(names)),
      m_apart(std::move(apart)),
      m_ignores(layer.upper, [this](const std::string& folder) { return ignore_file_of(m_layer, folder); }),
      m_prepared(layer,
                 [this](const std::string& path) {
                   return m_names.contains(file_name_of(path)) && !lies_apart(path) &&
                          !m_ignores.matches(path, true);
                 }),
      m_queue(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  for (const auto& [prefix, mode] : m_prepared.modes()) {
    m_seen.prepared.insert(prefix);
  }
  watch("");
  // The command has not started, so only a watch that failed is a reason for doubt.
  for (const auto& [number, prefix] : m_prefixes) {
    m_seen.unwatched.erase(prefix);
  }
}

bool PassingFiles::lies_apart(const std::string& path) const {
  return std::ranges::any_of(m_apart,
                             [&, real = normal_path(join_path(m_layer.place, path))](const auto& place) {
                               return place != m_layer.place && is_within(real, place);
                             });
}

bool PassingFiles::could_be_a_trial(const std::string& path) {
  const std::string_view name = file_name_of(path);
  if (!m_names.contains(name) && (source_extension_of(name).empty() || m_ignores.matches(path, false))) {
    return false;
  }
  if (m_seen.removed.size() + m_seen.renamed.size() + m_leaving.size() < k_most_sightings) {
    return true;
  }
  m_seen.unwatched.emplace();
  return false;
}

void PassingFiles::hear() {
  try {
    while (read_inotify_events(m_queue, [this](const inotify_event& event) { hear(event); })) {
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
    if (could_be_a_trial(path)) {
      m_seen.removed.insert(path);
    }
  } else if ((event.mask & IN_MOVED_FROM) != 0) {
    if (could_be_a_trial(path)) {
      m_leaving[event.cookie] = path;
    }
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
  for (const std::string& name : number < 0 ? std::vector<std::string>() : names_in_folder(folder)) {
    if (is_plain_folder(join_path(folder, name)) && !m_ignores.matches(prefix + name, true)) {
      watch(prefix + name + '/');
    }
  }
}

Sightings PassingFiles::so_far(bool mounted) {
  hear();
  for (const auto& [rename, path] : std::exchange(m_leaving, {})) {
    m_seen.removed.insert(path);
  }
  if (!mounted) {
    m_prepared.remove_unused();
  }
  // What is there again is judged as it is. The plans are carried out of the layer, with the folders above
  // them.
  const auto is_excused = [&](const std::string& path) {
    const std::string real = join_path(m_layer.place, path);
    return look_at_entry(join_path(m_layer.upper, path)) || lies_apart(path) ||
           std::ranges::any_of(m_apart, [&](const std::string& place) { return is_within(place, real); });
  };
  Sightings seen = m_seen;
  std::erase_if(seen.removed, is_excused);
  std::erase_if(seen.renamed, is_excused);
  std::erase_if(seen.unwatched, [&](const std::string& prefix) { return lies_apart(prefix); });
  return seen;
}

}  // namespace planguard
