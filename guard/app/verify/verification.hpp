#pragma once

#include "guard/app/plans/finding.hpp"
#include "policy/rules/verdict.hpp"
#include "watch/verify/comparison.hpp"

// The work in a worktree, held against a plan. Each operation runs git, and throws where there is none.
namespace planguard {

struct DeniedChange {
  std::string path;
  Verdict verdict;
};

/// Paths start at `top`. Each changed file is in at most one list besides `changed`.
struct Verification {
  std::string plan_file;
  /// Of the text that counts: the later of the approved one and the one handed off, else the present. 0
  /// without a store.
  int64_t version = 0;
  std::string top;
  enum class Since { handoff, merge_base, head } since = Since::head;
  /// Empty before the first commit.
  std::string commit;
  std::vector<std::string> changed;
  PlanCoverage coverage;
  /// By the policy or by `write_scope`.
  std::vector<DeniedChange> denied;
  /// What the reader must know to trust the lists.
  std::vector<std::string> notes;

  bool passes(bool strict) const { return denied.empty() && (!strict || coverage.unplanned.empty()); }
};

struct VerifyRequest {
  /// In a linked worktree of the plan's repository, that worktree is looked at, and else the session's.
  std::string cwd;
  /// Compares with the merge base of this revision, in place of the handoff.
  std::optional<std::string> base;
  /// Whose handoff counts. Empty for the plan's latest.
  std::string session;
};

Verification verify_plan(Database& store, const PlanTarget& target, const VerifyRequest& request);

/// Needs no store. `file` is absolute. Without a base, it compares with HEAD.
Verification verify_file(const std::string& file, const VerifyRequest& request);

/// "3 planned, 1 related, 2 unplanned, 1 untouched, 1 denied", without what is zero.
std::string counts_text(const Verification& verification);

}  // namespace planguard
