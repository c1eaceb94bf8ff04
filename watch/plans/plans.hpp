#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "policy/plans/plan_state.hpp"
#include "watch/project/project.hpp"
#include "watch/store/database.hpp"

// What the store knows of plan files. watch/plans/record.hpp brings that up to date with the disk.
namespace planguard {

struct Plan {
  int64_t id = 0;
  std::string path;
  /// Empty where it belongs to no project, or to no session.
  std::string root;
  std::string session;
  /// Of the latest revision; 0 if there is none.
  int64_t version = 0;
  /// False once the file is gone, or while it is not one that can be a plan.
  bool present = false;
  /// `file_stamp` when it was last read, or empty if that cannot be trusted.
  std::string stamp;
  PlanStatus status = PlanStatus::draft;
  /// What someone last said of the plan, and of which revision.
  PlanStatus mark = PlanStatus::draft;
  int64_t marked_version = 0;
  /// The revision that was last approved, even if the approval has lapsed; else 0.
  int64_t approved_version = 0;
  /// `handoff.trigger: auto` has fired for this mark.
  bool announced = false;
  bool blank = true;
  Progress progress;
  std::string heading;
  /// Labels from `plans create` and `plans update`.
  std::string title;
  std::string author;
  int64_t updated = 0;

  /// There is something to hand over: a regular, non-blank file that is not done.
  bool is_open() const { return present && !blank && status != PlanStatus::done; }
  /// The file name without ".md".
  std::string name() const;
};

struct Revision {
  int64_t version = 0;
  int64_t time = 0;
  int64_t bytes = 0;
};

std::optional<Plan> find_plan(Database& store, const std::string& path);
/// Sets the `id` of a new plan.
void save_plan(Database& store, Plan& plan);
/// Deleted plans too, by path. An empty `root` selects every project's.
std::vector<Plan> stored_plans(Database& store, const std::string& root);
/// Deleted plans too, at any depth below the folder, by path.
std::vector<Plan> plans_below(Database& store, const std::string& folder);

/// An event about the plan as it is now. Returns its `seq`.
int64_t append_plan_event(Database& store, std::string_view type, const Plan& plan);

void add_revision(Database& store, const Plan& plan, std::string_view content);
std::optional<std::string> find_revision(Database& store, const Plan& plan, int64_t version);
/// Throws `not_found`, naming the versions that exist.
std::string revision_text(Database& store, const Plan& plan, int64_t version);
/// The oldest first.
std::vector<Revision> revisions_of(Database& store, const Plan& plan);

}  // namespace planguard
