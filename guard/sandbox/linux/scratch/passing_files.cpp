#include "guard/sandbox/linux/scratch/passing_files.hpp"

#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>

#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

/// No tool builds from a file in less time than this.
constexpr int64_t k_shortest_trial_ns = 10'000'000;

/// The first question starts git, which would make a watch late. A few watches on output do no harm.
constexpr size_t k_watches_unasked = 64;

/// Overlayfs makes an upper folder at the first change within it, so every watch comes a little late.
bool may_have_seen_a_trial(const std::string& folder) {
  struct statx info {};
  return statx(AT_FDCWD, folder.c_str(), AT_SYMLINK_NOFOLLOW, STATX_MTIME | STATX_BTIME, &info) == 0 &&
         (info.stx_mask & STATX_BTIME) != 0 &&
         nanoseconds_of(info.stx_mtime) - nanoseconds_of(info.stx_btime) > k_shortest_trial_ns;
}

}  // namespace

PassingFiles::PassingFiles(const Layer& layer, std::string script)
    : m_layer(layer),
      m_script(std::move(script)),
      m_git(layer.place),
      m_queue(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  watch("");
}

void PassingFiles::hear() {
  alignas(inotify_event) std::array<char, 16384> buffer;
  for (ssize_t size = 0; (size = read(m_queue.get(), buffer.data(), buffer.size())) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(buffer.data() + offset);
      offset += static_cast<ssize_t>(sizeof event + event.len);
      hear(event);
    }
  }
}

void PassingFiles::hear(const inotify_event& event) {
  if ((event.mask & IN_Q_OVERFLOW) != 0) {
    return doubt("");
  }
  const auto folder = m_prefixes.find(event.wd);
  if (folder == m_prefixes.end() || event.len == 0) {
    return;
  }
  const std::string path = folder->second + event.name;
  if ((event.mask & IN_DELETE) != 0) {
    m_gone[path] = false;
  } else if ((event.mask & IN_MOVED_FROM) != 0) {
    m_leaving[event.cookie] = path;
  } else if (const auto origin = m_leaving.extract(event.cookie)) {
    m_gone.emplace(origin.mapped(), true);
  }
  if ((event.mask & IN_ISDIR) != 0 && (event.mask & IN_DELETE) == 0) {
    (event.mask & IN_MOVED_FROM) != 0 ? forget(path + '/') : watch_if_for_sources(path);
  }
}

void PassingFiles::watch(const std::string& prefix) {
  const std::string folder = join_path(m_layer.upper, prefix);
  const int number = inotify_add_watch(m_queue.get(), folder.c_str(),
                                       IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR | IN_DONT_FOLLOW);
  if (number < 0) {
    return doubt(prefix);
  }
  if (m_prefixes.insert_or_assign(number, prefix).second && may_have_seen_a_trial(folder)) {
    doubt(prefix);
  }
  for (const std::string& name : names_in_folder(folder)) {
    if (is_plain_folder(join_path(folder, name))) {
      watch_if_for_sources(prefix + name);
    }
  }
}

void PassingFiles::watch_if_for_sources(const std::string& folder) {
  if (m_prefixes.size() < k_watches_unasked || !m_git.matches(folder, true)) {
    watch(folder + '/');
  }
}

void PassingFiles::forget(const std::string& prefix) {
  std::erase_if(m_prefixes, [&](const auto& watched) { return watched.second.starts_with(prefix); });
}

void PassingFiles::doubt(const std::string& prefix) {
  m_gone[prefix + "unseen.file"] = false;
}

std::vector<PassingFile> PassingFiles::so_far() {
  hear();
  for (const auto& [rename, path] : std::exchange(m_leaving, {})) {
    m_gone[path] = false;
  }
  std::vector<PassingFile> files;
  for (const auto& [path, was_renamed] : m_gone) {
    // What is there again is judged as it is, and a folder that is gone speaks for all within it.
    const std::string upper = join_path(m_layer.upper, path);
    if (!look_at_entry(upper) && is_plain_folder(std::string(parent_of(upper)))) {
      files.push_back({path, contains(m_script, file_name_of(path)), was_renamed});
    }
  }
  return files;
}

}  // namespace planguard
