#pragma once

#include <string_view>

#include "watch/store/database.hpp"

// The released formats, and the step from each to the next. A step holds the write lock throughout, so it
// reads no plan's text.
namespace planguard {

// As they were released, for the repair of a store that still has one.
void create_format_1(Database& store);
void create_format_2(Database& store);

void upgrade_format_1(Database& store);
void upgrade_format_2(Database& store);

// The parts of `upgrade_format_1`.

/// Joins the worklogs of each repository's worktrees. It needs the repositories, and format 1's `notes`.
void upgrade_memory_of_format_1(Database& store);
void upgrade_sessions_of_format_1(Database& store);

// Those of `upgrade_format_2`, in their order.

/// Each plan's last approval or reject becomes a decision.
void upgrade_plans_of_format_2(Database& store);
/// Each session's phase becomes the facts that give it the same limits.
void upgrade_sessions_of_format_2(Database& store);

constexpr std::string_view k_format_2_sessions = R"(
CREATE TABLE sessions(id TEXT PRIMARY KEY, host, root, parent, agent, phase, gate, released, built_version,
  resumed, plan_path, plan_name, pinned, named_by_host, forked_from, scope, chat_version, seen_version,
  foreign_version, briefing, updated, worktree) WITHOUT ROWID;
CREATE INDEX sessions_by_plan ON sessions(plan_name);
CREATE TABLE hook_memory(session TEXT PRIMARY KEY, reminder, briefing, notice, start, transcript, named_plan,
  agent, process, summary, doomed_plan, dialog, searched, turn, forked, waited, cleared) WITHOUT ROWID;
CREATE TABLE briefings(id INTEGER PRIMARY KEY, time, text);
CREATE TABLE calls(call, call_id, process, session, cwd, time);
)";

constexpr std::string_view k_format_2_projects = R"(
CREATE TABLE repositories(id INTEGER PRIMARY KEY, place, identity, hallmark);
CREATE TABLE projects(root, until, repository, top, identity, plans_directory, user_policy,
  PRIMARY KEY(root, until)) WITHOUT ROWID;
)";

constexpr std::string_view k_format_2_plans = R"(
CREATE TABLE plans(id, path, root, session, version, present, stamp, announced, title, author, state,
  UNIQUE(id, path), UNIQUE(path));
CREATE TABLE traits(trait, plan, PRIMARY KEY(trait, plan)) WITHOUT ROWID;
CREATE TABLE comments(plan, id, open, body, PRIMARY KEY(plan, id)) WITHOUT ROWID;
CREATE TABLE baselines(session PRIMARY KEY, plan, version, time, state) WITHOUT ROWID;
)";

constexpr std::string_view k_format_2_memory = R"(
CREATE TABLE checkpoints(session, number, kind, name, time, state, position, PRIMARY KEY(session, number)) WITHOUT ROWID;
CREATE TABLE worklog(repository, kind, number, open, entry, PRIMARY KEY(repository, kind, number)) WITHOUT ROWID;
CREATE TABLE worklog_files(repository, path, exported, fingerprint);
)";

/// The numbers in format 2's `sessions.phase`.
enum class Format2Phase { never_planned, planning, switched, handed_off, finished, superseded };

}  // namespace planguard
