#pragma once

#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"
#include "guard/sandbox/linux/scratch/passing_files.hpp"
#include "policy/shell/script_survey.hpp"

namespace planguard {

/// What one command changed in a worktree. Paths start at its top.
struct SortedChanges {
  /// It made, changed or removed output.
  bool has_output = false;
  /// Sources that it added or changed and then put back, or their folders. The output may have been built
  /// from them.
  std::vector<std::string> trials;
  /// Its changes to sources.
  std::vector<std::string> dropped;
  /// The other files that it opened or rewrote, and left with the real bytes.
  std::vector<std::string> rewritten;
};

/// Takes time in proportion to the changes, and asks git nothing if there are none. Passes over the `carried`
/// places.
SortedChanges sort_changes(const Layer& layer, const ScriptSurvey& script, const Sightings& seen,
                           const std::vector<std::string>& carried);

}  // namespace planguard
