#pragma once

#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"

namespace planguard {

/// What one command changed in a worktree. Paths start at its top.
struct SortedChanges {
  /// It made, changed or removed something that git ignores.
  bool has_output = false;
  /// A file came and went among the sources, and the output may have been built from it.
  bool had_passing_file = false;
  /// Its other changes. An ignored text file of the person's, such as `.env`, is among them, unless it lies
  /// in a folder for output.
  std::vector<std::string> dropped;
  /// Files that it opened or rewrote, and left with the real bytes.
  std::vector<std::string> rewritten;
};

/// Takes time in proportion to the changes, and asks git nothing if there are none.
/// A file that comes and goes beside output leaves no sign, and tools make such files too. So the caller
/// names the `trial_files`.
SortedChanges sort_changes(const Layer& layer, const std::vector<std::string>& trial_files);

}  // namespace planguard
