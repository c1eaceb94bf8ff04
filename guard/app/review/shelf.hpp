#pragma once

#include <map>
#include <string>
#include <vector>

#include "guard/app/plans/finding.hpp"

// The review page's list of plans.
namespace planguard {

struct ShelfFilter {
  std::string search;
  bool all_projects = false;
  /// A status's name, "waiting", "deleted", or "all" for every plan that is not deleted.
  std::string shelf;
  size_t limit = 0;
};

struct ShelvedPlan {
  Plan plan;
  bool waits_for_person = false;
};

struct Shelf {
  /// Those that wait for the person first, then the latest.
  std::vector<ShelvedPlan> plans;
  /// For each shelf, how many plans on it fit the search.
  std::map<std::string, size_t> counts;
  std::vector<std::string> warnings;
};

Shelf shelf_of(Database& store, const Project& project, const ShelfFilter& filter);

/// It is ready; or it is a draft that the person has not answered, and that they reviewed before or must
/// approve.
bool waits_for_person(const Plan& plan, const Policy& policy);

/// A plan that the store knows, under its own project's policy, or that of `root` if it has no project.
/// Throws `not_found` for any other path, so that no other file can be reached.
PlanTarget known_plan(Database& store, const std::string& root, const std::string& path);

}  // namespace planguard
