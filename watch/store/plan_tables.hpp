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
CREATE TABLE plans(id INTEGER PRIMARY KEY, path TEXT UNIQUE, root TEXT, session TEXT, version INT, present INT,
  stamp TEXT, status TEXT, mark TEXT, marked_version INT, approved_version INT, announced INT, blank INT,
  tasks_done INT, tasks_total INT, heading TEXT, title TEXT, author TEXT, updated INT);
CREATE TABLE revisions(plan INT, version INT, time INT, content BLOB, PRIMARY KEY(plan, version));
)";

constexpr std::string_view k_event_tables = R"(
CREATE TABLE events(seq INTEGER PRIMARY KEY, time, type, path, root, session, version, status);
CREATE TABLE handoff_runs(seq INTEGER PRIMARY KEY, state, attempts, due, outcome);
)";

}  // namespace planguard
