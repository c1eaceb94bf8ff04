#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"

namespace planguard {

/// What git says of the real worktree. Paths start at its top.
struct GitView {
  /// Those of the folders in which it ignores any new file.
  std::function<std::set<std::string>(const std::vector<std::string>& folders)> ignored;
  /// The files that it tracks within the folders.
  std::function<std::set<std::string>(const std::vector<std::string>& folders)> tracked;
};

/// What one command changed in a worktree. Paths start at its top.
struct SortedChanges {
  /// Ignored folders; or, of one that holds a tracked file, the other entries.
  std::vector<std::string> lasting;
  std::vector<std::string> dropped;
};

/// Takes time in proportion to the changes, and asks git nothing unless they reach into a folder.
SortedChanges sort_changes(const Layer& layer, const GitView& git);

}  // namespace planguard
