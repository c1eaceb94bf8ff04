#pragma once

#include <string_view>

// Every hook call parses the schema, so it stays small. docs/store.md explains the columns.
namespace planguard {

constexpr std::string_view k_project_tables = R"(
CREATE TABLE repositories(id INTEGER PRIMARY KEY, place, identity, hallmark);
CREATE TABLE projects(root, until, repository, top, identity, plans_directory, user_policy,
  PRIMARY KEY(root, until)) WITHOUT ROWID;
)";

constexpr std::string_view k_plan_tables = R"(
CREATE TABLE plans(id, path, root, session, version, present, stamp, announced, title, author, state,
  UNIQUE(id, path), UNIQUE(path));
CREATE TABLE traits(trait, plan, PRIMARY KEY(trait, plan)) WITHOUT ROWID;
CREATE TABLE comments(plan, id, open, body, PRIMARY KEY(plan, id)) WITHOUT ROWID;
CREATE TABLE baselines(session PRIMARY KEY, plan, version, time, state) WITHOUT ROWID;
)";

/// Tables that format 1 had too, and whose rows stay where they are.
constexpr std::string_view k_history_tables = R"(
CREATE TABLE revisions(plan, version, time, content, size, base, PRIMARY KEY(plan, version));
CREATE TABLE events(seq INTEGER PRIMARY KEY, time, type, path, root, session, version, status);
CREATE TABLE handoff_runs(seq INTEGER PRIMARY KEY, state, attempts, due, outcome);
)";

}  // namespace planguard
