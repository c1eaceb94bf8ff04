#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "watch/plans/team/record_folders.hpp"
#include "watch/plans/team/signatures.hpp"
#include "watch/plans/team/threads.hpp"

// The slow half of hearing a team: reading records, checking signatures and asking git. It needs no lock.
namespace planguard {

/// All that has been said of one plan.
struct TeamLook {
  /// Of the plan, and of its decisions, when it was read.
  int64_t version = 0;
  int64_t last_number = 0;
  /// Its `watched`, `stamp`, names, branch and `problems` are set.
  TeamState state;
  /// The user's, where the rules need it.
  std::string address;
  /// That address, if a session here has the plan.
  std::vector<std::string> builders;

  /// The verdicts in their order, each with its vote at the same place. The votes on its status follow those.
  std::vector<Decision> verdicts;
  std::vector<Vote> votes;
  /// By a vote's id: those given to a text with every box ticked.
  std::set<std::string> all_ticked;
  /// The numbers of the verdicts that the store lacks, or has otherwise.
  std::set<int64_t> unsaved;
  std::vector<ThreadRecord> thread_records;
};

/// Whether the plan's last count still holds. Costs a few `stat` calls, however many records there are.
bool is_count_current(const TeamPolicy& team, const Plan& plan);

/// For plans of one project. It asks git each question once.
class TeamReader {
 public:
  /// What is not read within `patience` is left for the next look. `project` outlives this.
  TeamReader(Database& store, const Project& project, Milliseconds patience);

  /// `own` is a verdict that is being given.
  TeamLook look_at(const Plan& plan, const std::optional<Decision>& own = std::nullopt);
  Signature signature_of(const TeamRecord& record);

 private:
  struct Reading;

  void watch(Reading& reading, const std::string& path);
  void read_identity(Reading& reading);
  void read_signers(Reading& reading);
  void read_names(Reading& reading, const PlanInGit& place);
  void read_folder(Reading& reading, const PlanInGit& place, const std::string& name);
  void read_file_of_record(Reading& reading, const std::string& path, const std::string& name);
  void read_branch(Reading& reading, const PlanInGit& place);
  void add_verdict(Reading& reading, Decision verdict);
  Git git_at(const std::string& top) const;

  Database& m_store;
  const Project& m_project;
  Instant m_deadline;
  /// Each is from before the first reading of its file, so that a later change shows.
  std::map<std::string, std::string> m_stamps;
  std::optional<std::string> m_address;
  std::optional<Signers> m_signers;
  std::string m_signers_problem;
  /// By a worktree's top. Nothing if no records there lack their plan.
  std::map<std::string, std::optional<PlanRenames>> m_renames;
  /// The commit of `team.approved_on`, and the objects in its plans directory by their paths.
  std::optional<std::string> m_branch;
  std::map<std::string, std::string, std::less<>> m_branch_objects;
};

}  // namespace planguard
