#pragma once

#include <string_view>

#include "watch/store/database.hpp"

namespace planguard {

/// The tables of checkpoints and the worklog. Every hook call parses them, so whatever is never searched for
/// lies in a JSON column. docs/memory.md explains the columns.
constexpr std::string_view k_memory_tables = R"(
CREATE TABLE checkpoints(session, number, kind, name, time, state, position, PRIMARY KEY(session, number)) WITHOUT ROWID;
CREATE TABLE worklog(repository, kind, number, open, entry, PRIMARY KEY(repository, kind, number)) WITHOUT ROWID;
CREATE TABLE worklog_files(repository, path, exported, fingerprint);
)";

/// Turns format 1's tables into the above, and joins the worklogs of each repository's worktrees. It needs
/// the repositories, and format 1's `notes`.
void migrate_memory_from_format_1(Database& store);

}  // namespace planguard
