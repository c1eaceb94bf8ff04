#pragma once

#include <optional>
#include <string>

#include "guard/hosts/wiring/changes.hpp"
#include "watch/project/worktree.hpp"

// A file that names this machine's binary would block a teammate, so it stays out of commits. The
// repository's own exclude file does that without touching anything that is shared. Outside a repository
// these do nothing.
namespace planguard {

void exclude_from_git(Changes& changes, const std::string& path);
/// Takes out only what `exclude_from_git` added.
void stop_excluding_from_git(Changes& changes, const std::string& path);

/// Whether git has the file, so that teammates would get what is written to it. Throws if git will not say.
bool is_committed(const std::string& path);

/// Where git looks for the worktree's hooks, free of links.
std::string git_hooks_folder(const Worktree& worktree);

}  // namespace planguard
