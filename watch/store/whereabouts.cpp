#include "watch/store/whereabouts.hpp"

#include <algorithm>
#include "policy/base/path.hpp"
#include "watch/os/folder.hpp"

namespace planguard {

std::optional<DiskEntry> reachable_entry(const std::string& path) {
  try {
    return disk_entry(path);
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool is_surely_absent(const std::string& path) {
  try {
    return !disk_entry(path);
  } catch (const Error&) {
    return false;
  }
}

std::optional<Worktree> usable_worktree_of(const std::string& root) {
  try {
    return worktree_of(root);
  } catch (const Error&) {
    return std::nullopt;
  }
}

Whereabouts whereabouts_of(const std::string& root) {
  Whereabouts here{.top = root, .place = root};
  if (const auto worktree = usable_worktree_of(root)) {
    const std::string& common = worktree->common_dir;
    // A root that is gone may have been a worktree inside the one that was found.
    here.top = is_directory(root) ? worktree->top : root;
    here.place = file_name_of(common) == ".git" ? parent_of(common) : std::string_view(common);
    here.hallmark = reachable_entry(common + "/description").value_or(DiskEntry{}).modified;
  }
  here.top_identity = folder_identity(here.top);
  here.place_identity = folder_identity(here.place);
  return here;
}

std::string folder_identity(const std::string& folder) {
  return reachable_entry(folder).value_or(DiskEntry{}).identity;
}

bool is_another_folder(const std::string& folder, const std::string& identity) {
  const auto entry = reachable_entry(folder);
  return entry && entry->kind == DiskEntry::Kind::folder && entry->identity != identity;
}

std::optional<std::string> find_folder_beside(const std::string& folder, const std::string& identity) {
  for (FolderEntry& entry : list_folder_if_readable(std::string(parent_of(folder)))) {
    if (entry.kind == FileKind::directory && entry.path != folder && !identity.empty() &&
        folder_identity(entry.path) == identity) {
      return std::move(entry.path);
    }
  }
  return std::nullopt;
}

bool is_faithful_copy(const Whereabouts& here, const std::string& folder) {
  if (!here.hallmark.empty()) {
    return here.hallmark == whereabouts_of(folder).hallmark;
  }
  return std::ranges::any_of(list_folder_if_readable(here.place), [&](const FolderEntry& entry) {
    const std::string time = reachable_entry(entry.path).value_or(DiskEntry{}).modified;
    return !time.empty() &&
           time ==
               reachable_entry(join_path(folder, file_name_of(entry.path))).value_or(DiskEntry{}).modified;
  });
}

bool holds_repository(const std::string& place) {
  return !is_surely_absent(join_path(place, ".git/HEAD")) || !is_surely_absent(join_path(place, "HEAD"));
}

}  // namespace planguard
