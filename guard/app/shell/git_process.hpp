#pragma once

#include <string>

namespace planguard {

/// By the name of its file.
bool is_git(const std::string& program);

/// Whether this git was asked to write files of the caller's choice, as by `git apply` or `git mv`, rather
/// than to bring the worktree to a commit.
bool writes_what_it_is_told(int process);

}  // namespace planguard
