#include "guard/sandbox/linux/scratch/sorting.hpp"

#include <fcntl.h>

#include <algorithm>

#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "watch/os/open_file.hpp"
#include "watch/project/ignored.hpp"

namespace planguard {
namespace {

/// A larger file that was opened for writing counts as changed.
constexpr size_t k_largest_compared = 64 * k_mebibyte;

/// As git tells. Such a file is a tool's work, where text such as `.env` may be a person's.
bool is_binary(const std::string& path) {
  constexpr size_t k_bytes_read = 8000;
  const auto entry = look_at_entry(path);
  const Fd file(entry && S_ISREG(entry->st_mode) ? open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)
                                                 : -1);
  return file && read_at(file, 0, k_bytes_read).find('\0') != std::string::npos;
}

class ChangeSorter {
 public:
  explicit ChangeSorter(const Layer& layer)
      : m_layer(layer), m_git(layer.place, [this](const auto& folder) { return ignore_file_of(folder); }) {}

  SortedChanges sort(const std::vector<PassingFile>& passing) {
    sort_within("", true);
    for (const PassingFile& file : passing) {
      if (is_trial(file)) {
        m_changes.trials.push_back(file.path);
      }
    }
    return std::move(m_changes);
  }

 private:
  std::string upper(const std::string& path) const { return join_path(m_layer.upper, path); }
  std::string real(const std::string& path) const { return join_path(m_layer.place, path); }

  /// A new folder may ignore itself, as the caches of pytest and mypy do. A command has no say over the rest.
  std::string ignore_file_of(const std::string& folder) const {
    const std::string file = folder.empty() ? ".gitignore" : folder + "/.gitignore";
    return is_plain_folder(real(folder)) ? real(file)
           : look_at_entry(upper(file))  ? upper(file)
                                         : join_path(m_layer.kept, file);
  }

  /// It is gone, so it may have been a file or a folder. Tools' own files are often ignored or renamed, but
  /// the script does not name them.
  bool is_trial(const PassingFile& file) {
    const std::string& path = file.path;
    if (file.is_named_in_script) {
      return !is_for_output(path.substr(0, path.rfind('/') + 1));
    }
    return !file.was_renamed && !m_git.ignores(path, false) && !m_git.ignores(path, true);
  }

  /// Git would ignore a file of any name there, as under "build/" or "out/*".
  bool is_for_output(const std::string& prefix) {
    return m_git.matches(prefix + "any-name", false) && m_git.matches(prefix + "any.name", false);
  }

  bool is_real_output(const std::string& prefix, const std::string& name) {
    const std::string path = prefix + name;
    if (!is_plain_folder(real(path))) {
      return m_git.ignores(path, false) && (is_for_output(prefix) || is_binary(real(path)));
    }
    return m_git.ignores(path, true) ||
           (is_for_output(path + '/') &&
            std::ranges::all_of(names_in_folder(real(path)),
                                [&](const auto& inner) { return is_real_output(path + '/', inner); }));
  }

  /// As `npm install` leaves a lock file.
  bool has_real_bytes(const std::string& path, const struct stat& copy, const struct stat& original) const {
    return S_ISREG(copy.st_mode) && copy.st_mode == original.st_mode && copy.st_uid == original.st_uid &&
           copy.st_size == original.st_size && static_cast<size_t>(copy.st_size) <= k_largest_compared &&
           (copy.st_mode & S_IRUSR) != 0 &&
           read_file(upper(path), k_largest_compared) == read_file(real(path), k_largest_compared);
  }

  void note(bool is_output, const std::string& path) {
    if (is_output) {
      m_changes.has_output = true;
    } else {
      m_changes.dropped.push_back(path);
    }
  }

  void sort_within(const std::string& prefix, bool in_real) {
    for (const std::string& name : names_in_layer(upper(prefix))) {
      const std::string path = prefix + name;
      const auto entry = look_at_entry(upper(path));
      const auto beneath = in_real ? look_at_entry(real(path)) : std::nullopt;
      if (!entry) {
        continue;
      }
      if (S_ISDIR(entry->st_mode)) {
        sort_folder(prefix, name, *entry, beneath);
      } else if (!beneath) {
        note(is_whiteout(*entry) || m_git.ignores(path, false), path);
      } else if (is_real_output(prefix, name)) {
        m_changes.has_output = true;
      } else if (has_real_bytes(path, *entry, *beneath)) {
        m_changes.rewritten.push_back(path);
      } else {
        m_changes.dropped.push_back(path);
      }
    }
  }

  void sort_folder(const std::string& prefix, const std::string& name, const struct stat& entry,
                   const std::optional<struct stat>& beneath) {
    const std::string path = prefix + name;
    const bool was_folder = beneath && S_ISDIR(beneath->st_mode);
    if (beneath &&
        (!was_folder || is_opaque(upper(path)) || ((entry.st_mode ^ beneath->st_mode) & ~S_IRWXU) != 0)) {
      note(is_real_output(prefix, name), path + '/');
    }
    if (m_git.ignores(path, true)) {
      m_changes.has_output = true;
      return;
    }
    if (!beneath && names_in_layer(upper(path)).empty()) {
      note(is_for_output(path + '/') || is_plain_folder(join_path(m_layer.kept, path)), path + '/');
    }
    // Only such a file makes overlayfs copy a folder up and leave it empty.
    if (was_folder && names_in_layer(upper(path)).empty() && !is_for_output(path + '/')) {
      m_changes.trials.push_back(path + '/');
    }
    sort_within(path + '/', was_folder);
  }

  const Layer& m_layer;
  GitIgnores m_git;
  SortedChanges m_changes;
};

}  // namespace

SortedChanges sort_changes(const Layer& layer, const std::vector<PassingFile>& passing) {
  return ChangeSorter(layer).sort(passing);
}

}  // namespace planguard
