#pragma once

#include <map>
#include <string>
#include <vector>

#include "guard/app/plans/finding.hpp"
#include "policy/session/limits.hpp"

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

/// Under which each plan waits: those of its own project, loaded once, or of `here` if it has none. A broken
/// policy is a warning, so that it hides no other project's plans.
class RulesOfPlans {
 public:
  RulesOfPlans(Database& store, const Project& here, std::vector<std::string>& warnings);
  GateRules operator()(const Plan& plan);

 private:
  Database& m_store;
  std::vector<std::string>& m_warnings;
  std::map<std::string, GateRules> m_rules;
};

struct ShelvedPlan {
  Plan plan;
  bool waits_for_person = false;
  PlaceNames place;
  /// If its file is not there, a branch that has it.
  std::string on_branch;
};

ShelvedPlan shelved_plan(Database& store, Plan plan, GateRules rules);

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
