#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "watch/plans/record.hpp"

namespace planguard {

/// Every path at which a repository has, or had, a plan.
struct PlanSurvey {
  /// A plan that the store has not seen has version 0.
  std::map<std::string, Plan> candidates;
  /// Folders that could not be read.
  std::vector<std::string> warnings;
};

/// With `all`, of every repository. Reads no plan file.
PlanSurvey survey_plans(Database& store, const Project& project, bool all);

/// Records each candidate that has changed, and takes the plans out of `survey`. Those that were gone before,
/// and still are, are left out.
std::vector<Observation> record_survey(Database& store, PlanSurvey& survey,
                                       const std::function<void(size_t done, size_t total)>& on_progress);

}  // namespace planguard
