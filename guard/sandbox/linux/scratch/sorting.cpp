#include "guard/sandbox/linux/scratch/sorting.hpp"

#include <algorithm>

#include "guard/sandbox/linux/scratch/output_rules.hpp"
#include "guard/sandbox/linux/scratch/tree.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/os/system.hpp"

namespace planguard {
namespace {

/// A larger file that was opened for writing counts as changed.
constexpr size_t k_largest_compared = 64 * k_mebibyte;

class ChangeSorter {
 public:
  ChangeSorter(const Layer& layer, const ScriptSurvey& script, const Sightings& seen,
               const std::vector<std::string>& carried)
      : m_layer(layer), m_script(script), m_seen(seen), m_carried(carried), m_rules(layer, script.names) {}

  SortedChanges sort() {
    sort_within("", true);
    std::vector<std::string>& trials = m_changes.trials;
    std::ranges::copy_if(m_seen.removed, std::back_inserter(trials), [&](const std::string& path) {
      return is_named(path) || (m_rules.is_named_like_a_source(path) && !m_rules.ignores(path, false));
    });
    std::ranges::copy_if(m_seen.renamed, std::back_inserter(trials),
                         [&](const auto& path) { return is_named(path); });
    m_suspect_folders.insert(m_seen.unwatched.begin(), m_seen.unwatched.end());
    for (const std::string& prefix : m_suspect_folders) {
      if (trials.empty() && m_rules.has_sources(prefix)) {
        trials.push_back(prefix.empty() ? "./" : prefix);
      }
    }
    return std::move(m_changes);
  }

 private:
  std::string upper(const std::string& path) const { return join_path(m_layer.upper, path); }
  std::string real(const std::string& path) const { return join_path(m_layer.place, path); }

  /// By the script, and in a folder of sources. That counts even if git ignores the file, as it does
  /// `.env.local`.
  bool is_named(const std::string& path) {
    return m_script.names.contains(file_name_of(path)) &&
           m_rules.has_sources(path.substr(0, path.rfind('/') + 1));
  }

  /// It has the real bytes.
  bool was_edited_and_put_back(const std::string& path, const struct stat& copy,
                               const struct stat& original) {
    if (m_script.only_runs_tools) {
      return false;
    }
    const bool was_written = nanoseconds_of(copy.st_mtim) != nanoseconds_of(original.st_mtim);
    // Only a copy or a move brings the old time back. Without one, it was `chmod +x` or the like, unless
    // the script's own code did it.
    return was_written || m_script.restores_files ? is_named(path) || !is_lock_file(file_name_of(path))
                                                  : is_named(path) && !m_script.sets_modes;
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
      if (!entry || std::ranges::count(m_carried, real(path)) > 0) {
        continue;
      }
      if (S_ISDIR(entry->st_mode)) {
        sort_folder(prefix, name, *entry, beneath);
      } else if (!beneath) {
        note(is_whiteout(*entry) || m_rules.ignores(path, false), path);
      } else if (m_rules.is_real_output(prefix, name)) {
        m_changes.has_output = true;
      } else if (has_real_bytes(path, *entry, *beneath)) {
        (was_edited_and_put_back(path, *entry, *beneath) ? m_changes.trials : m_changes.rewritten)
            .push_back(path);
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
      note(m_rules.is_real_output(prefix, name), path + '/');
    }
    if (m_rules.ignores(path, true)) {
      m_changes.has_output = true;
      return;
    }
    const bool is_bare = !m_seen.prepared.contains(path + '/') && names_in_layer(upper(path)).empty();
    if (is_bare && !beneath) {
      note(m_rules.is_for_output(path + '/') || is_plain_folder(join_path(m_layer.kept, path)), path + '/');
    }
    // Only a file that comes and goes makes overlayfs copy a folder up and leave it empty.
    if (is_bare && was_folder) {
      m_suspect_folders.insert(path + '/');
    }
    sort_within(path + '/', was_folder);
  }

  const Layer& m_layer;
  const ScriptSurvey& m_script;
  const Sightings& m_seen;
  const std::vector<std::string>& m_carried;
  OutputRules m_rules;
  std::set<std::string> m_suspect_folders;
  SortedChanges m_changes;
};

}  // namespace

SortedChanges sort_changes(const Layer& layer, const ScriptSurvey& script, const Sightings& seen,
                           const std::vector<std::string>& carried) {
  return ChangeSorter(layer, script, seen, carried).sort();
}

}  // namespace planguard
