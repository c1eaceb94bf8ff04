#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "policy/plans/plan_state.hpp"
#include "watch/store/database.hpp"
#include "watch/store/decisions.hpp"

// What the store knows of plan files. watch/plans/recording.hpp brings that up to date with the disk.
namespace planguard {

/// What one text of a plan says.
struct PlanDigest {
  /// The same for all texts that differ only in ticks and line ends. Empty until a plan from format 1 is
  /// read.
  std::string essence;
  bool blank = true;
  Progress progress;
  std::string heading;
  PlanScope write_scope;
  /// As in `PlanFacts`.
  bool partial = false;
};

/// What the last count under a team's rules found, and what spares the next one. Its sentences hold
/// strangers' text.
struct TeamState : TeamFacts {
  /// The user's own yes was counted because no session here had the plan.
  bool assumes_no_builder = false;
  /// Who said what of the plan as it stands, and why a yes does not count.
  std::vector<std::string> remarks;
  /// Records that count for nothing, and whatever else could not be read.
  std::vector<std::string> problems;

  /// The count holds while these paths, the rules and the plan's essence give this stamp. Empty without a
  /// team.
  std::vector<std::string> watched;
  std::string stamp;
  /// Every name that it has had, since records may lie under each, and when git was last asked for them.
  std::vector<std::string> names;
  std::string names_stamp;
  /// Of the plan on `team.approved_on`.
  std::string branch_object;
  std::string branch_essence;
  /// What last set the plan's mark. A mark that is set here afterwards lasts until this changes.
  std::string outcome;
  /// The last verdict before the plan was deleted by command.
  int64_t forgotten = 0;

  bool operator==(const TeamState&) const = default;
};

/// What people and agents have said of a plan.
struct PlanMarks {
  /// The last word, which holds while the text has the essence of the revision that it was given to.
  PlanStatus mark = PlanStatus::draft;
  int64_t marked_version = 0;
  std::string marked_essence;
  /// The approvals and rejects that were given on this copy of the plan, the oldest first. Under a team's
  /// rules, only those that decide.
  std::vector<Decision> verdicts;
  TeamState team;
};

/// What follows from a plan's marks and its text. `Plan::sum_up` alone sets it, and it is not stored.
struct PlanStanding {
  PlanStatus status = PlanStatus::draft;
  /// The revision that was last approved, even if the approval has lapsed. 0 if a reject came after it.
  int64_t approved_version = 0;
  std::string approved_essence;
  std::string approved_by;
  std::string approved_via;
  /// The latest that any approval had.
  std::string approval_note;
  PlanScope approved_scope;
  /// The revision to which a person asked for changes, and their latest words. An approval clears both.
  int64_t rejected_version = 0;
  std::string rejection;
};

/// One file, or one folder. The copies of a plan in several worktrees share an `id`, and with it versions and
/// comments.
struct Plan : PlanDigest, PlanMarks, PlanStanding {
  int64_t id = 0;
  std::string path;
  /// Empty where it belongs to no project, or to no session.
  std::string root;
  std::string session;
  /// The revision that the file holds, or last held; 0 if there is none.
  int64_t version = 0;
  /// False once the file is gone, or while it is not one that can be a plan.
  bool present = false;
  /// Whatever comes to this path is a new version, and no other file continues it: it was deleted by command.
  bool retired = false;
  /// `file_stamp` when it was last read, or empty if that cannot be trusted. Of its folder, once it is gone
  /// and has been searched for there.
  std::string stamp;
  /// Of the file, by which it is known after a rename.
  std::string identity;
  /// Its last open task was ticked, and nobody has marked it since.
  bool ticked_off = false;
  /// `handoff.trigger: auto` has fired for this mark.
  bool announced = false;
  /// Labels from `plans create` and `plans update`.
  std::string title;
  std::string author;
  int64_t updated = 0;

  /// After any change to its marks or its text.
  void sum_up();
  PlanFacts facts() const;

  /// There is something to hand over: a regular, non-blank file that is not done.
  bool is_open() const { return present && !blank && status != PlanStatus::done; }
  bool changed_since_approval() const { return approved_version > 0 && essence != approved_essence; }
  /// A person asked for changes to this very text, and nobody has marked it since.
  bool is_rejected() const;
  /// The revision that was last approved or rejected, or 0.
  int64_t reviewed_version() const { return rejected_version > 0 ? rejected_version : approved_version; }
  /// What binds a session that is handed the plan now: the approved text's list, else the present text's.
  const PlanScope& binding_scope() const { return approved_version > 0 ? approved_scope : write_scope; }
  /// The file name without ".md".
  std::string name() const;
};

std::optional<Plan> find_plan(Database& store, const std::string& path);
/// Sets the `id` of a new plan. Call it under the write lock.
void save_plan(Database& store, Plan& plan);
void save_plan_stamp(Database& store, const Plan& plan);
void rename_stored_plan(Database& store, const std::string& from, const std::string& to);

// These give deleted plans too, by path.
std::vector<Plan> all_stored_plans(Database& store);
/// Those of `root`, and of the repository's other roots.
std::vector<Plan> plans_of_repository(Database& store, int64_t repository, const std::string& root);
/// Present ones of `root`, the last changed first.
std::vector<Plan> latest_plans_of(Database& store, const std::string& root, size_t most);
/// Present ones of every project, the last changed first.
std::vector<Plan> plans_changed_since(Database& store, int64_t time, size_t most);
/// The paths of the present ones among `plans_of_repository`.
std::vector<std::string> plan_paths_of(Database& store, int64_t repository, const std::string& root);
/// At any depth.
std::vector<Plan> plans_below(Database& store, const std::string& folder);
/// Every file that is or was this plan.
std::vector<Plan> copies_of_plan(Database& store, int64_t id);

/// Row by row, for callers that cannot hold every `Plan` at once.
void visit_present_plans(Database& store,
                         const std::function<void(std::string&& path, const std::string& stamp)>& visit);
void visit_session_plans(Database& store, const std::function<void(std::string&& path)>& visit);
/// The plan files of the sessions in `root`, and in the repository's other roots.
std::vector<std::string> session_plans_of_repository(Database& store, int64_t repository,
                                                     const std::string& root);

/// An event about the plan as it is now. Returns its `seq`.
int64_t append_plan_event(Database& store, std::string_view type, const Plan& plan);

}  // namespace planguard
