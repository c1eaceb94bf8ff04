#pragma once

#include <set>

#include "policy/plans/markdown.hpp"
#include "policy/plans/mentions.hpp"
#include "watch/project/git.hpp"

namespace planguard {

struct TaskWork {
  /// A box's text, or a heading such as "Task 2: The cache".
  std::string text;
  /// Of a box, from 1; else 0.
  int line = 0;
  /// The changed files that it is the first to name.
  std::vector<std::string> files;
  /// It asks for a change to files, and none of them has changed.
  bool lacks_change = false;
};

/// Changed files, sorted by what a plan says of them. Paths start at the worktree's top.
struct PlanCoverage {
  std::vector<std::string> planned;
  /// Tests, stylesheets, headers and lock files of planned files.
  std::vector<std::string> related;
  /// If the plan names no files, only those that it says to leave alone.
  std::vector<std::string> unplanned;
  /// To be changed, and not changed. A name that fits no file, or several, stands as the plan has it.
  std::vector<std::string> untouched;
  bool names_files = false;
  /// Few of its tasks name a file, so it may ask in words for what counts as unplanned.
  bool is_vague = false;
  /// Each box of the plan in its order, then the headings that name a changed file outside any box.
  std::vector<TaskWork> tasks;
};

struct PlanPlace {
  /// Where the plan's absolute paths start.
  std::string written_in;
  /// The project's folder from the top, or empty: a plan's paths may start at either.
  std::string package;
  /// Some plans put it in front of their paths.
  std::string repository;
  /// The plan's own file, from the top. Moving or ticking it is no work, so it is never missed.
  std::string plan;
};

/// A finished plan is often moved into a folder such as `done/`.
bool is_same_plan_file(std::string_view one, std::string_view other);

PlanCoverage compare_with_plan(std::string_view plan, const std::set<std::string>& changed,
                               const PlanPlace& place, const Git& git);

}  // namespace planguard
