#pragma once

#include "guard/app/ci/branch_plans.hpp"

namespace planguard {

struct CiRequest {
  std::string cwd;
  /// The branch that HEAD is to be merged into.
  std::string base;
  bool strict = false;
};

struct CiFailure {
  /// "no-plan", "unreadable", "rejected", "unapproved", "unready", "denied" or "unplanned".
  std::string_view code;
  /// The plan's name, or empty.
  std::string plan;
  /// The cause and the cure. It holds nobody's text but planguard's and the base policy's.
  std::string message;
};

/// A branch's commits, held against its plans. Paths start at the worktree's top, and each changed file is in
/// at most one list besides `changed`.
struct CiReport {
  std::string merge_base;
  std::vector<BranchPlan> plans;
  /// Without plans and records.
  std::vector<std::string> changed;
  std::vector<std::string> planned;
  std::vector<std::string> related;
  std::vector<std::string> unplanned;
  std::vector<std::string> untouched;
  std::vector<DeniedChange> denied;
  std::vector<CiFailure> failures;
  std::vector<std::string> notes;

  bool passes() const { return failures.empty(); }
};

/// Needs no store and no home, and runs nothing that the branch names.
CiReport check_branch(const CiRequest& request);

}  // namespace planguard
