#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <optional>
#include "policy/rules/plan_places.hpp"
#include "watch/plans/recording.hpp"

// Which files are plans, and which of them have changed.
namespace planguard {

/// The plans in a plans directory, without those in its archive. Adds to `problems` why any
/// folder could not be read.
std::vector<std::string> plan_files_in(const std::string& directory, PlanShape shape,
                                       std::vector<std::string>& problems);
/// For a caller that finds a stored plan's problem by looking at the plan.
std::vector<std::string> plan_files_in(const std::string& directory, PlanShape shape);

/// Changes whenever the file does. Nothing only if it is absent. A plan whose stored stamp equals this needs
/// no reading.
std::optional<std::string> file_stamp(const std::string& path);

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
