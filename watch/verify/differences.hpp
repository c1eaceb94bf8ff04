#pragma once

#include <optional>
#include <set>

#include "watch/project/git.hpp"

namespace planguard {

/// How the files of a worktree differ from a commit. Paths start at its top, and reach into submodules.
struct Differences {
  /// Empty for the state before the first commit.
  std::string commit;
  /// Added, changed or removed, whether committed, staged or neither. A rename is both of its ends.
  std::set<std::string> paths;
  /// Files that git ignores, other than those in an ignored folder.
  std::set<std::string> ignored;
};

/// Nothing stands for HEAD.
Differences differences_from(const Git& git, const std::optional<std::string>& commit);

}  // namespace planguard
