#pragma once

#include <optional>
#include <string>
#include <vector>

#include "policy/session/state.hpp"
#include "watch/store/database.hpp"

namespace planguard {

struct Session {
  std::string id;
  /// A `--host` name, or empty.
  std::string host;
  std::string root;
  /// Empty unless it is a subagent.
  std::string parent;
  /// The agent of its latest call, in lower case.
  std::string agent;
  Phase phase = Phase::never_planned;
  /// Empty for a subagent, which has no plan of its own.
  std::string plan_path;
  /// The plan was adopted, so it does not follow `plans.directory`.
  bool pinned = false;
  /// When any of the above last changed.
  int64_t updated = 0;

  bool operator==(const Session&) const = default;
};

std::optional<Session> find_session(Database& store, const std::string& id);
/// Throws `not_found`, saying how to list the sessions.
Session require_session(Database& store, const std::string& id);
void save_session(Database& store, const Session& session);
/// Its parent, that one's parent and so on, as far as the store knows them.
std::vector<Session> ancestors_of(Database& store, const Session& session);

/// Top-level sessions, the latest first.
std::vector<Session> sessions_of_project(Database& store, const std::string& root);
/// The sessions whose plan file has this name, in whichever folder, the latest first.
std::vector<Session> sessions_with_plan_named(Database& store, std::string_view file_name);

/// Small facts about a session that one feature keeps, under a key of its own.
std::optional<std::string> session_note(Database& store, const std::string& session, std::string_view key);
/// Nothing removes the note. Returns whether it changed, so that of two racing callers exactly one gets true.
/// An unchanged note costs no write.
bool set_session_note(Database& store, const std::string& session, std::string_view key,
                      const std::optional<std::string>& value);

}  // namespace planguard
