#pragma once

#include <vector>

#include "guard/app/verify/verification.hpp"
#include "policy/plans/markdown.hpp"
#include "watch/store/verdict_log.hpp"

namespace planguard {

/// How the work on a plan stands.
struct BuildReport {
  std::vector<Task> tasks;
  /// Where the files cannot be verified, its lists are empty and its notes say why.
  Verification files;
  /// The last few of the plan's sessions and their subagents, the latest first.
  std::vector<LoggedVerdict> denials;
};

BuildReport build_report(Database& store, const PlanTarget& target);

}  // namespace planguard
