#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Git's layout, read from its files. Only `branch_of` ever starts a process.
namespace planguard {

/// One checkout of a repository. A submodule is a repository of its own. Every path is free of links.
struct Worktree {
  std::string top;
  /// Holds this checkout's HEAD and index.
  std::string git_dir;
  /// What all worktrees share, and so what tells one repository from another.
  std::string common_dir;
  /// Empty if the repository is bare, or does not record where that is.
  std::string main_checkout;

  /// Made by `git worktree add`.
  bool is_linked() const { return git_dir != common_dir; }
};

/// The worktree whose top is `folder`. As for git, a `.git` folder without a HEAD makes none. Throws where
/// the disk does not tell.
std::optional<Worktree> worktree_at(std::string_view folder);

/// The innermost worktree that holds `path`, which is free of links and need not exist.
std::optional<Worktree> worktree_of(std::string_view path);

/// All that the repository has on disk, `any` included: the main checkout first, then by path.
std::vector<Worktree> worktrees_of(const Worktree& any);

/// Its references, HEAD among them, are in a binary table and not in files.
bool uses_reftable(const Worktree& worktree);

/// Such as "main". Empty if HEAD is detached, or is in a reftable that the git on PATH cannot read.
std::string branch_of(const Worktree& worktree);

/// The main checkout's name; for a bare repository its own, without ".git".
std::string repository_name(const Worktree& worktree);

}  // namespace planguard
