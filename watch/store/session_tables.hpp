#pragma once

#include <string_view>

namespace planguard {

constexpr std::string_view k_session_tables = R"(
CREATE TABLE sessions(id TEXT PRIMARY KEY, host, root, parent, agent, phase, gate, released, built_version,
  resumed, plan_path, plan_name, pinned, named_by_host, forked_from, scope, chat_version, seen_version,
  foreign_version, briefing, updated, worktree) WITHOUT ROWID;
CREATE INDEX sessions_by_plan ON sessions(plan_name);
CREATE TABLE hook_memory(session TEXT PRIMARY KEY, reminder, briefing, notice, start, transcript, named_plan,
  agent, process, summary, doomed_plan, dialog, searched, turn, forked, waited, cleared) WITHOUT ROWID;
CREATE TABLE briefings(id INTEGER PRIMARY KEY, time, text);
CREATE TABLE calls(call, call_id, process, session, cwd, time);
)";

class Database;

/// Turns format 1's `sessions` and `notes` into the above.
void migrate_sessions_from_format_1(Database& store);

}  // namespace planguard
