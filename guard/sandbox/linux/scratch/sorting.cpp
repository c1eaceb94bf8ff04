#include "guard/sandbox/scratch/sorting.hpp"

#include <algorithm>

#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

/// As the caches of pytest, mypy and ruff do, and uv's environments.
bool ignores_itself(const std::string& folder) {
  const auto info = look_at_entry(folder + "/.gitignore");
  if (!info || !S_ISREG(info->st_mode) || info->st_size > 1024 || (info->st_mode & S_IRUSR) == 0) {
    return false;
  }
  const std::string text = read_file(folder + "/.gitignore", k_mebibyte).value_or("");
  return std::ranges::count(split_lines(text), "*") > 0 && !contains(text, "\n!");
}

/// Opening a file for writing copies it up, with its times, even if nothing is written.
bool is_mere_copy(const struct stat& copy, const struct stat& real) {
  return copy.st_mode == real.st_mode && copy.st_size == real.st_size && copy.st_uid == real.st_uid &&
         copy.st_mtim.tv_sec == real.st_mtim.tv_sec && copy.st_mtim.tv_nsec == real.st_mtim.tv_nsec;
}

class ChangeSorter {
 public:
  explicit ChangeSorter(const Layer& layer) : m_layer(layer) {}

  SortedChanges sort(const GitView& git) {
    std::vector<std::string> folders;
    find_candidates("", folders);
    if (!folders.empty()) {
      m_ignored.merge(git.ignored(folders));
    }
    std::vector<std::string> existing;
    std::ranges::copy_if(m_ignored, std::back_inserter(existing), [&](const std::string& folder) {
      const std::string parent = folder.substr(0, folder.rfind('/'));
      return (parent == folder || !m_ignored.contains(parent)) && is_plain_folder(real(folder));
    });
    if (!existing.empty()) {
      m_tracked = git.tracked(existing);
    }
    sort_within("", false, true);
    return std::move(m_changes);
  }

 private:
  std::string upper(const std::string& path) const { return join_path(m_layer.upper, path); }
  std::string real(const std::string& path) const { return join_path(m_layer.place, path); }

  /// Only what lies in a real folder can last, or a folder that was reported as dropped would stay.
  void find_candidates(const std::string& prefix, std::vector<std::string>& folders) {
    for (const std::string& name : names_in_layer(upper(prefix))) {
      const std::string path = prefix + name;
      const auto entry = look_at_entry(upper(path));
      if (!entry || !(S_ISDIR(entry->st_mode) || is_whiteout(*entry))) {
        continue;
      }
      const auto beneath = look_at_entry(real(path));
      if (beneath ? ignores_itself(real(path))
                  : ignores_itself(upper(path)) || ignores_itself(join_path(m_layer.kept, path))) {
        m_ignored.insert(path);
      } else if (!beneath || S_ISDIR(beneath->st_mode)) {
        folders.push_back(path);
        if (beneath) {
          find_candidates(path + '/', folders);
        }
      }
    }
  }

  bool holds_tracked(const std::string& path) const {
    const auto next = m_tracked.lower_bound(path + '/');
    return m_tracked.contains(path) || (next != m_tracked.end() && next->starts_with(path + '/'));
  }

  void sort_within(const std::string& prefix, bool in_ignored, bool in_real) {
    for (const std::string& name : names_in_layer(upper(prefix))) {
      const std::string path = prefix + name;
      const bool ignored = in_real && (in_ignored || m_ignored.contains(path));
      if (ignored && !holds_tracked(path)) {
        m_changes.lasting.push_back(path);
      } else if (const auto entry = look_at_entry(upper(path))) {
        sort_unlasting(path, *entry, in_real ? look_at_entry(real(path)) : std::nullopt, ignored);
      }
    }
  }

  void sort_unlasting(const std::string& path, const struct stat& entry,
                      const std::optional<struct stat>& beneath, bool ignored) {
    if (!S_ISDIR(entry.st_mode)) {
      if (!beneath || !is_mere_copy(entry, *beneath)) {
        m_changes.dropped.push_back(path);
      }
      return;
    }
    const bool was_folder = beneath && S_ISDIR(beneath->st_mode);
    if (was_folder ? is_opaque(upper(path)) || ((entry.st_mode ^ beneath->st_mode) & ~S_IRWXU) != 0
                   : names_in_layer(upper(path)).empty()) {
      m_changes.dropped.push_back(path + '/');
    }
    sort_within(path + '/', ignored, was_folder);
  }

  const Layer& m_layer;
  std::set<std::string> m_ignored;
  std::set<std::string> m_tracked;
  SortedChanges m_changes;
};

}  // namespace

SortedChanges sort_changes(const Layer& layer, const GitView& git) {
  return ChangeSorter(layer).sort(git);
}

}  // namespace planguard
