#pragma once

#include <functional>
#include <optional>
#include <string>

#include "guard/app/plans/actor.hpp"
#include "watch/plans/catalog.hpp"

// From what a person says to the plans that they mean.
namespace planguard {

/// The plan that an operation is about. Its file may be deleted, or not written yet.
struct PlanTarget {
  /// Whose policy governs the operation.
  Project project;
  std::string path;
  /// The root of the project that owns the plan, if that is another. Projects can share a plans directory.
  std::string foreign_root;
};

enum class NameMatch {
  whole,
  /// For a command that only reads.
  whole_or_latest,
  /// Also `latest`, or a part of exactly one plan's name. Only where a person sees the result at once.
  part,
};

/// Throws `not_found`, or `invalid_argument` with the candidates if several plans fit.
PlanTarget plan_by_name(Database& store, const Project& project, const std::string& name, NameMatch match);
/// Throws `not_found` for an unknown session and for a subagent.
PlanTarget plan_of_session(Database& store, const std::string& session_id);

/// How a person names a plan. With neither, a command that only reads means the plan at hand.
struct PlanQuery {
  std::optional<std::string> name;
  std::optional<std::string> session;
  NameMatch match = NameMatch::whole;
};

/// The plan that a command is about, and the store that knows it.
struct PlanChoice {
  Database store;
  PlanTarget target;
};

/// In the project of the working directory.
PlanChoice choose_plan(const PlanQuery& query, Purpose purpose);

struct PlanFilter {
  bool all_projects = false;
  std::optional<PlanStatus> status;
  /// Each of its words must be in the name, the title or the text, in upper or lower case.
  std::string search;
  /// Keeps the plans that changed last, and puts the latest first.
  std::optional<size_t> limit;
};

using ListProgress = std::function<void(size_t done, size_t total)>;

struct FoundPlans {
  /// By name, unless there is a limit.
  std::vector<Plan> plans;
  /// For each of them, the whole name that `plan_by_name` takes: a path, where several share a file name.
  std::vector<std::string> names;
  /// How many there are without the filter.
  size_t unfiltered = 0;
  /// Files that look like plans and cannot be read as one.
  std::vector<std::string> warnings;
};

FoundPlans search_plans(Database& store, const Project& project, const PlanFilter& filter,
                        const ListProgress& on_progress = nullptr);

void sort_latest_first(std::vector<Plan>& plans);

}  // namespace planguard
