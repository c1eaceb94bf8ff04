#pragma once

#include <string_view>

namespace planguard {

/// The tables of checkpoints and the worklog in store format 1. Every hook call parses them, so whatever is
/// never searched for lies in a JSON column. docs/memory.md explains the columns.
constexpr std::string_view k_memory_tables = R"(
CREATE TABLE checkpoints(session, number, kind, name, time, state, PRIMARY KEY(session, number)) WITHOUT ROWID;
CREATE TABLE worklog(root, kind, number, open, entry, shared, PRIMARY KEY(root, kind, number)) WITHOUT ROWID;
CREATE TABLE exports(path, fingerprint);
CREATE TABLE tickets(call, call_id, process, session, cwd, time);
)";

}  // namespace planguard
