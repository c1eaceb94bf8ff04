#pragma once

#include <optional>
#include <string>

#include "watch/os/disk.hpp"
#include "watch/project/worktree.hpp"

// What the disk says of a project root, by which its repository is known again at another path.
namespace planguard {

struct Whereabouts {
  /// The top of its worktree; without git, the root itself.
  std::string top;
  std::string top_identity;
  /// The folder that holds the repository's `.git`, so that `git init` makes no other repository of a
  /// project. For a bare repository or a submodule, the common directory itself.
  std::string place;
  std::string place_identity;
  /// The time of a file that git writes once. It outlasts a move to another disk, and a clone has another.
  std::string hallmark;
};

Whereabouts whereabouts_of(const std::string& root);

// What cannot be searched, such as another user's folder or a dead mount, is no evidence of a move either
// way.
std::optional<DiskEntry> reachable_entry(const std::string& path);
bool is_surely_absent(const std::string& path);
/// Nothing too for a `.git` that cannot be read, which git cannot use either.
std::optional<Worktree> usable_worktree_of(const std::string& root);

/// Empty if there is no such folder, or its file system cannot tell.
std::string folder_identity(const std::string& folder);
/// Whether a folder is there, and is not the one that had this identity.
bool is_another_folder(const std::string& folder, const std::string& identity);
/// The folder with this identity among the siblings of `folder`.
std::optional<std::string> find_folder_beside(const std::string& folder, const std::string& identity);
/// Whether `here` was copied from the folder with its times kept, as a backup is. A clone was not.
bool is_faithful_copy(const Whereabouts& here, const std::string& folder);
/// Whether a repository still has this `place`.
bool holds_repository(const std::string& place);

}  // namespace planguard
