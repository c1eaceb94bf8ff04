#pragma once

#include <optional>
#include <vector>

#include "guard/app/verify/verification.hpp"

namespace planguard {

struct ShownFile : FileDiff {
  /// "denied", "unplanned", "planned" or "related"; "changed" if the plan names no files. Of a rename, the
  /// graver of its two ends.
  std::string_view standing;
  /// For a person, if it is denied.
  std::string denial;
};

/// A call that the hook refused, in words for a person. The same call, tried again, is counted.
struct RefusedCall {
  int64_t time = 0;
  int times = 1;
  /// Such as "Change src/a.c".
  std::string attempt;
  std::string rule;
  std::string reason;
};

/// How the work on a plan stands.
struct BuildReport {
  /// Where the files cannot be verified, it has only the tasks, and its notes say why.
  Verification work;
  /// Differs when `files` would.
  std::string stamp;
  /// Nothing if the caller has those of this stamp.
  std::optional<std::vector<ShownFile>> files;
  bool is_checking = false;
  /// The last few of the plan's sessions and their subagents, the latest first.
  std::vector<RefusedCall> refusals;
};

BuildReport build_report(Database& store, const PlanTarget& target, const std::string& known_stamp);

}  // namespace planguard
