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

/// Where a plan or an agent is, in a few words.
struct PlaceNames {
  std::string project;
  /// Empty for the main checkout.
  std::string worktree;
  std::string branch;
};

PlaceNames place_names(const std::string& root);

struct ShelvedPlan {
  Plan plan;
  bool waits_for_person = false;
  PlaceNames place;
  /// If its file is not there, a branch that has it.
  std::string on_branch;
};

ShelvedPlan shelved_plan(Database& store, Plan plan, const Policy& policy);

struct Shelf {
  /// Those that wait for the person first, then the latest.
  std::vector<ShelvedPlan> plans;
  /// For each shelf, how many plans on it fit the search.
  std::map<std::string, size_t> counts;
  std::vector<std::string> warnings;
};

Shelf shelf_of(Database& store, const Project& project, const ShelfFilter& filter);

/// A plan that the store knows, under its own project's policy, or that of `root` if it has no project.
/// Throws `not_found` for any other path, so that no other file can be reached. A plan that has been renamed
/// or merged is followed, by its `id` if the store has already moved it.
PlanTarget known_plan(Database& store, const std::string& root, const std::string& path, int64_t id);

}  // namespace planguard
