#pragma once

#include "guard/app/ci/base_policy.hpp"
#include "guard/app/verify/verification.hpp"

namespace planguard {

/// One approval or reject of a plan.
struct BranchVerdict {
  bool approves = false;
  /// An address, or the branch that has the text.
  std::string by;
  bool is_merge = false;
  bool is_signed = false;
  std::string essence;
  std::string note;
  /// Why it decides nothing, or empty.
  std::string why_not;
};

/// A plan that a branch adds, changes or names, with what the team has said of it.
struct BranchPlan {
  std::string name;
  /// From the worktree's top.
  std::string path;
  std::string title;
  /// Decoded. `agreed_text` is the approved one, where the repository has that; else the same.
  std::string text;
  std::string agreed_text;
  std::string essence;
  /// Of the standing approval, or empty.
  std::string approved_essence;
  bool is_rejected = false;
  bool is_ready = false;
  /// The approved text is in none of the commits.
  bool lacks_agreed_text = false;
  /// Why it cannot be read, or empty.
  std::string problem;
  std::vector<BranchVerdict> verdicts;
  /// Its earlier names too.
  std::vector<std::string> names;
  TaskReport tasks;

  bool is_approved() const {
    return !is_rejected && !approved_essence.empty() && approved_essence == essence;
  }
};

/// Whether a changed file is part of a plan or of the records, and so no work.
bool is_plan_or_record(const Project& project, const std::string& path);

struct BranchPlans {
  std::vector<BranchPlan> plans;
  /// Values of `Plan:` trailers that name none.
  std::vector<std::string> unknown;
  /// Records that count for nothing, and whatever else the reader should know.
  std::vector<std::string> notes;
};

BranchPlans plans_of_branch(const Git& git, const Branch& branch, BasePolicy& base);

}  // namespace planguard
