#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "policy/session/limits.hpp"
#include "watch/store/database.hpp"

namespace planguard {

/// What a session knows of its plan's versions.
struct EditTally {
  int64_t seen_version = 0;
  /// The latest version that someone else wrote, or 0.
  int64_t foreign_version = 0;

  bool operator==(const EditTally&) const = default;
};

/// Who chose a session's plan file. Only the policy's choice follows `plans.directory`. The store keeps these
/// numbers.
enum class PlanSource {
  policy,
  /// A person, or a rename.
  fixed,
  host,
  /// By a prompt, or by the first plan that the planner wrote. It yields to the file that the host names, if
  /// the planner writes that.
  agent,
};

/// For a host that holds its plan only in the chat.
struct ChatPlan {
  /// The version of its plan that was last saved from there, or 0.
  int64_t version = 0;
  /// A fingerprint of that text.
  std::string saved;
  /// For `find_briefing`: a text that could not be saved, or 0.
  int64_t unsaved = 0;

  bool operator==(const ChatPlan&) const = default;
};

struct KeptBriefing {
  /// For `find_briefing`, or 0.
  int64_t id = 0;
  /// It lists the tasks of the session's plan.
  bool has_tasks = false;

  bool operator==(const KeptBriefing&) const = default;
};

/// A person's wish that one verdict start one turn.
struct TurnWish {
  /// The store keeps these numbers.
  enum class Step { wished, started, prompted, answered_dialog };

  VerdictMark verdict;
  bool builds = false;
  Step step = Step::wished;

  bool operator==(const TurnWish&) const = default;
};

struct Session : SessionFacts {
  std::string id;
  /// A `--host` name, or empty.
  std::string host;
  std::string root;
  /// Empty unless it is a subagent.
  std::string parent;
  /// The agent of its latest call, in lower case.
  std::string agent;
  /// Empty for a subagent, which has no plan of its own.
  std::string plan_path;
  PlanSource plan_source = PlanSource::policy;
  std::string forked_from;
  /// Those of its latest call. They count only while the policy cannot be read.
  GateRules last_rules;
  /// A fingerprint of its latest prompt's id.
  std::string turn;
  /// Its start.
  std::string first_prompt;
  ChatPlan chat;
  EditTally edits;
  KeptBriefing briefing;
  /// Its turn has ended, or its host's plan dialog is open.
  bool idle = false;
  std::optional<TurnWish> wish;
  /// When a call of its own last changed it. Each prompt does, where the host marks them.
  int64_t updated = 0;
  /// When it last began a shell command that might start a folder plan, or 0.
  int64_t command_time = 0;
  /// The top of the worktree of its latest call, if that is not the one of `root`.
  std::string worktree;

  /// Makes `path` its plan, in the place of another.
  void take_plan(std::string path, PlanSource source, int64_t version);
  /// It has its plan only because a prompt or a write led there, and no person gave it.
  bool came_upon_plan() const { return borrowed && plan_source == PlanSource::agent; }
  bool operator==(const Session&) const = default;
};

std::optional<Session> find_session(Database& store, const std::string& id);
/// Throws `not_found`, saying how to list the sessions.
Session require_session(Database& store, const std::string& id);
/// Replaces the whole row, so `session` must have been read under the same write lock.
void save_session(Database& store, const Session& session);
/// Reads, changes and saves a stored session under the write lock, and returns it.
Session change_session(Database& store, const std::string& id, const std::function<void(Session&)>& change);
/// Has the next context of a session, if there is such a one, carry a fresh briefing.
void forget_briefing(Database& store, const std::string& id);

/// Its parent, that one's parent and so on, as far as the store knows them.
std::vector<Session> ancestors_of(Database& store, const Session& session);

/// Subagents at any depth that work in a worktree of their own, the latest first.
std::vector<Session> isolated_subagents_of_project(Database& store, const std::string& root);
/// Top-level sessions, the latest first.
std::vector<Session> sessions_of_project(Database& store, const std::string& root);
/// Both of those kinds, in every project, that have changed since `time`. The latest first.
std::vector<Session> sessions_changed_since(Database& store, int64_t time);
/// The sessions whose plan file has this name, in whichever folder, the latest first.
std::vector<Session> sessions_with_plan_named(Database& store, std::string_view file_name);

}  // namespace planguard
