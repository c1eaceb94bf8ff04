#include "guard/app/shell/temporary_files.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/os/process.hpp"

namespace planguard {
namespace {

/// Of the name that mkstemp and its like make up.
constexpr size_t k_random_letters = 6;

/// `cp -a` and `tar` make private folders too, but with the names that people gave them.
bool seems_made_up(std::string_view name) {
  const std::string_view end = name.substr(name.size() - std::min(name.size(), k_random_letters));
  const auto is_lower = [](unsigned char letter) { return std::islower(letter) != 0; };
  return name.size() > k_random_letters &&
         std::ranges::all_of(
             end, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }) &&
         (!std::ranges::all_of(end, is_lower) || name.starts_with('.') || contains(name, "tmp") ||
          contains(name, "cache"));
}

/// Such as `.mypy_cache` and `__pycache__`, and not `src/cache`.
bool is_cache_name(std::string_view name) {
  return (name.starts_with('.') || name.starts_with("__")) && contains(name, "cache");
}

bool lies_in_cache(std::string_view file, std::string_view top) {
  return parent_of(file) != top &&
         std::ranges::any_of(split(path_below(parent_of(file), top), '/'), is_cache_name);
}

/// People's endings, as "backup" and "20240101", have one letter case. `patch` puts an "o" before its own.
bool is_random_ending(std::string_view ending) {
  const bool has_both_cases =
      ending != lowercase(ending) &&
      std::ranges::any_of(ending, [](unsigned char letter) { return std::islower(letter) != 0; });
  return (ending.size() >= k_random_letters && has_both_cases) ||
         (ending.size() == k_random_letters + 1 && ending.starts_with('o'));
}

/// Named after a file that may be written: a copy on its way there, or a database's journal. `cp a.c a.c.bak`
/// and `echo > a.c.new` are neither.
bool is_companion(const std::string& file, const HeldChange& change, const TemporaryFiles::Test& may_write) {
  const size_t cut = file.find_last_of(".-");
  return cut != std::string::npos && cut > file.rfind('/') + 1 &&
         (change.exclusive ? is_random_ending(file.substr(cut + 1)) : change.reads && file[cut] == '-') &&
         may_write(file.substr(0, cut));
}

}  // namespace

void TemporaryFiles::note_folder(const std::string& folder, const HeldChange& change) {
  const std::string_view name = file_name_of(folder);
  // Others write in a cache's folder too.
  m_folders[folder] =
      (change.owner_only && seems_made_up(name) && !is_cache_name(name)) || lies_in_temporary_folder(folder);
}

bool TemporaryFiles::lies_in_temporary_folder(const std::string& file) const {
  const auto folder = m_folders.find(parent_of(file));
  return folder != m_folders.end() && folder->second;
}

bool TemporaryFiles::admits(const std::string& file, const std::string& top, const HeldChange& change,
                            const Test& may_write) {
  if (holds(file) || (path_exists(file) && !lies_in_temporary_folder(file))) {
    return holds(file);
  }
  const bool as_by_mkstemp = change.exclusive && change.reads && change.owner_only;
  // With these a new folder declares that it holds nothing of worth.
  const bool marks_folder =
      is_one_of(file_name_of(file), {"CACHEDIR.TAG", ".gitignore"}) && m_folders.contains(parent_of(file));
  const bool is_cache = lies_in_cache(file, top);
  if (as_by_mkstemp || marks_folder || is_cache || lies_in_temporary_folder(file) ||
      is_companion(file, change, may_write)) {
    m_files[file] = {change.process, is_cache};
  }
  return holds(file);
}

std::vector<std::string> TemporaryFiles::doomed_folders(const Test& may_stay) const {
  std::set<std::string, std::less<>> doomed;
  for (const auto& [folder, is_temporary] : m_folders) {
    if (is_temporary && is_directory(folder) && real_path(folder) == folder &&
        (lies_in_temporary_folder(folder) ? doomed.contains(parent_of(folder)) : !may_stay(folder + "/*"))) {
      doomed.insert(folder);
    }
  }
  return {doomed.begin(), doomed.end()};
}

TemporaryFiles::LeftOver TemporaryFiles::remove_left_over(const Test& may_stay, bool children_remain) {
  const auto folders = children_remain ? std::vector<std::string>() : doomed_folders(may_stay);
  for (const std::string& folder : folders) {
    for (const FolderEntry& entry : list_folder_if_readable(folder)) {
      m_files.try_emplace(entry.path);
    }
  }
  LeftOver left;
  std::vector<std::pair<std::string, bool>> doomed;
  // All are judged first, since one of them may be what makes git ignore the others.
  std::erase_if(m_files, [&](const auto& entry) {
    const auto& [file, making] = entry;
    const bool exists = path_exists(file);
    if (exists && children_remain && process_info(making.process)) {
      return false;
    }
    if (exists && real_path(parent_of(file)) == parent_of(file) && !may_stay(file)) {
      doomed.emplace_back(file, making.is_cache);
    }
    if (!making.is_cache && file.ends_with("/.gitignore")) {
      left.self_ignoring.emplace_back(parent_of(file));
    }
    return true;
  });
  for (const auto& [file, is_cache] : doomed) {
    if (const auto info = entry_info(file);
        info && info->kind != FileKind::directory && remove_file(file) && !is_cache) {
      left.removed.push_back(file);
    }
    for (std::string_view folder = parent_of(file);
         m_folders.contains(folder) && remove_empty_folder(std::string(folder));) {
      folder = parent_of(folder);
    }
  }
  std::for_each(folders.rbegin(), folders.rend(), remove_empty_folder);
  std::erase_if(left.self_ignoring,
                [](const auto& folder) { return list_folder_if_readable(folder).empty(); });
  return left;
}

}  // namespace planguard
