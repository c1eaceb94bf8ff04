#pragma once

#include "guard/app/plans/finding.hpp"
#include "policy/rules/verdict.hpp"
#include "watch/store/baselines.hpp"
#include "watch/verify/comparison.hpp"
#include "watch/verify/file_diff.hpp"

// The work in a worktree, held against a plan. Each operation runs git, and throws where there is none.
namespace planguard {

struct DeniedChange {
  std::string path;
  Verdict verdict;
};

struct Check {
  enum class State { not_run, passed, failed, stale };

  State state = State::not_run;
  /// Only its command, if it has not run.
  CheckRun run;
};

std::string_view name_of(Check::State state);

/// The plan's tasks as they are now, beside those that were agreed.
struct TaskReport {
  struct Entry : Task {
    /// The changed files that it is the first to name.
    std::vector<std::string> files;
    /// It is ticked, and none of its files changed.
    bool unproven = false;
    bool added = false;
    bool dropped = false;
  };

  /// The present ones in their order, then the dropped ones, then headings that stand for tasks and have no
  /// `line`.
  std::vector<Entry> entries;

  std::vector<std::string> texts_where(bool Entry::*flag) const;
};

/// Paths start at `top`. Each changed file is in at most one list besides `changed`.
struct Verification {
  std::string plan_file;
  /// Of the text that counts: the later of the approved one and the one handed off, else the present. 0
  /// without a store.
  int64_t version = 0;
  std::string top;
  /// The project's, in that worktree.
  std::string root;
  enum class Since { handoff, merge_base, head } since = Since::head;
  Differences work;
  std::vector<std::string> changed;
  PlanCoverage coverage;
  /// By the policy or by `write_scope`.
  std::vector<DeniedChange> denied;
  /// Back as they were on the disk, while git's index or HEAD still holds a change; and those of them that
  /// are denied.
  std::vector<std::string> lingering;
  std::vector<std::string> lingering_denied;
  TaskReport tasks;
  std::vector<Check> checks;
  /// Why there are no checks to run, or no baseline to go back to; else empty.
  std::string why_no_checks;
  std::string why_no_revert;
  /// One of `notes`, if the worktree has left the side branch on which the work began.
  std::string branch_note;
  /// Of this worktree. Its `plan` is 0 without a store.
  WorkRecord record;
  /// What the reader must know to trust the lists.
  std::vector<std::string> notes;

  bool passes(bool strict) const {
    return denied.empty() && lingering_denied.empty() && (!strict || coverage.unplanned.empty());
  }
};

struct VerifyRequest {
  /// In a linked worktree of the plan's repository, that worktree is looked at; else the one that has the
  /// work.
  std::string cwd;
  /// Compares with the merge base of this revision, in place of the handoff.
  std::optional<std::string> base;
  /// Whose work it is. Empty for the session of the plan's latest handoff.
  std::string session;
  std::chrono::milliseconds patience = std::chrono::minutes(10);
};

Verification verify_plan(Database& store, const PlanTarget& target, const VerifyRequest& request);

/// Needs no store. `file` is absolute. Without a base, it compares with HEAD.
Verification verify_file(const std::string& file, const VerifyRequest& request);

/// What to do about `lingering`, or empty.
std::string lingering_note(const Verification& work);

/// `typed` is absolute, or from the top. The entry itself is meant, so only links above it are followed.
/// Throws if it lies outside.
std::string path_from_top(const Verification& work, const std::string& typed);

/// Archiving an OpenSpec change merges its specs/NAME/spec.md into the file of that name beside changes/.
void count_merged_specs_as_planned(PlanCoverage& coverage, const std::string& plan_file,
                                   std::string_view text, const std::string& top);

std::vector<FileDiff> diff_of(const Verification& verification);

/// Differs after any change to the worktree's files, but for its plans and what git ignores. A commit is
/// none.
std::string contents_fingerprint(const Verification& verification);

}  // namespace planguard
