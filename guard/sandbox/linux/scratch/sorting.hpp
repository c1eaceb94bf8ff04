#pragma once

#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"
#include "guard/sandbox/linux/scratch/passing_files.hpp"
#include "policy/shell/script_survey.hpp"

namespace planguard {

/// What one command changed in a worktree. Paths start at its top.
struct SortedChanges {
  /// It made, changed or removed something that git ignores.
  bool has_output = false;
  /// Sources that it added or changed and then put back, or their folders. The output may have been built
  /// from them.
  std::vector<std::string> trials;
  /// Its other changes. An ignored text file of the person's, such as `.env`, is among them, unless it lies
  /// in a folder for output.
  std::vector<std::string> dropped;
  /// The other files that it opened or rewrote, and left with the real bytes.
  std::vector<std::string> rewritten;
};

/// Takes time in proportion to the changes, and asks git nothing if there are none.
SortedChanges sort_changes(const Layer& layer, const ScriptSurvey& script, const Sightings& seen);

}  // namespace planguard
