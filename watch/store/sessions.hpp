#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "policy/session/state.hpp"
#include "watch/store/database.hpp"

namespace planguard {

/// What a session knows of its plan's versions.
struct EditTally {
  int64_t seen_version = 0;
  /// The latest version that someone else wrote, or 0.
  int64_t foreign_version = 0;

  bool operator==(const EditTally&) const = default;
};

struct Session : SessionState {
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
  /// The plan was adopted, so it does not follow `plans.directory`.
  bool pinned = false;
  /// It was the host's choice, not a person's.
  bool named_by_host = false;
  std::string forked_from;
  /// The `write_scope` of the plan that it builds.
  std::optional<std::vector<std::string>> scope;
  /// The version of its plan that was last saved from the chat, or 0.
  int64_t chat_version = 0;
  EditTally edits;
  /// For `find_briefing`, or 0.
  int64_t briefing = 0;
  /// When a call of its own last changed it.
  int64_t updated = 0;
  /// The top of the worktree of its latest call, if that is not the one of `root`.
  std::string worktree;

  void apply(const SessionEvent& event);
  bool operator==(const Session&) const = default;
};

std::optional<Session> find_session(Database& store, const std::string& id);
/// Throws `not_found`, saying how to list the sessions.
Session require_session(Database& store, const std::string& id);
/// Replaces the whole row, so `session` must have been read under the same write lock.
void save_session(Database& store, const Session& session);
/// Reads, changes and saves a stored session under the write lock, and returns it.
Session change_session(Database& store, const std::string& id, const std::function<void(Session&)>& change);
/// Its parent, that one's parent and so on, as far as the store knows them.
std::vector<Session> ancestors_of(Database& store, const Session& session);

/// Subagents at any depth that work in a worktree of their own, the latest first.
std::vector<Session> isolated_subagents_of_project(Database& store, const std::string& root);
/// Top-level sessions, the latest first.
std::vector<Session> sessions_of_project(Database& store, const std::string& root);
/// The sessions whose plan file has this name, in whichever folder, the latest first.
std::vector<Session> sessions_with_plan_named(Database& store, std::string_view file_name);

}  // namespace planguard
