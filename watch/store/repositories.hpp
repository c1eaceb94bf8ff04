#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "watch/store/database.hpp"

// A repository is a git common directory with all its worktrees; without git, a project's root. Its number
// outlasts a move and a removed worktree. A copy or a clone has another.
namespace planguard {

/// The repository of a project root, or 0 if the store has never seen it. If it has moved, a writable store
/// is brought up to date, so call this before reading stored paths. For a known root: one query, one `statx`.
int64_t find_repository(Database& store, const std::string& root);

/// The same, but numbers a new repository, and notes the root as one of its own.
int64_t ensure_repository(Database& store, const std::string& root);

/// The repository that a stored root was last seen in, or 0. Does not look at the disk.
int64_t repository_of_stored_root(Database& store, const std::string& root);

std::optional<std::string> top_of_stored_root(Database& store, const std::string& root);

/// The tops of all its worktrees: those that git lists, the main checkout first, and then removed ones.
/// `any_top` is one that the caller knows, for a repository that the store does not.
std::vector<std::string> worktree_tops(Database& store, int64_t repository, const std::string& any_top = "");

struct RepositoryRoot {
  /// It may be gone, as a removed worktree is.
  std::string root;
  /// Where that folder is now: `root` itself unless it has moved.
  std::string present;
  /// The top of the worktree that holds `present`. Empty for a former root.
  std::string top;
  /// When another repository's folder left this path, else 0.
  int64_t since = 0;
  /// When the move away was noticed. 0 unless it is a former root.
  int64_t until = 0;
};

/// Present and former, by path.
std::vector<RepositoryRoot> roots_of_repository(Database& store, int64_t repository);

}  // namespace planguard
