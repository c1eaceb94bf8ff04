#pragma once

#include <set>

#include "policy/plans/mentions.hpp"
#include "watch/project/git.hpp"

namespace planguard {

/// Changed files, sorted by what a plan says of them. Paths start at the worktree's top.
struct PlanCoverage {
  std::vector<std::string> planned;
  /// Tests and lock files of planned files.
  std::vector<std::string> related;
  /// If the plan names no files, only those that it says to leave alone.
  std::vector<std::string> unplanned;
  /// Named and not changed. A name that fits no file, or several, stands as the plan has it.
  std::vector<std::string> untouched;
  bool names_files = false;
};

/// `package` is the project's folder from the top, or empty: a plan's paths may start at either.
PlanCoverage compare_with_plan(const std::vector<Mention>& mentions, const std::set<std::string>& changed,
                               const std::string& package, const Git& git);

}  // namespace planguard
