#pragma once

#include <string_view>

namespace planguard {

constexpr std::string_view k_session_tables = R"(
CREATE TABLE sessions(id TEXT PRIMARY KEY, host TEXT, root TEXT, parent TEXT, agent TEXT, phase TEXT,
  plan_path TEXT, plan_name TEXT, pinned INT, updated INT) WITHOUT ROWID;
CREATE INDEX sessions_by_plan ON sessions(plan_name);
CREATE TABLE notes(session TEXT, key TEXT, value, PRIMARY KEY(session, key)) WITHOUT ROWID;
)";

/// Turns format 1's `sessions` and `notes` into the above.
constexpr std::string_view k_session_tables_from_format_1 = "";

}  // namespace planguard
