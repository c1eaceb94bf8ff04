#include <vector>

#include "watch/store/earlier_formats.hpp"
#include "watch/store/repositories.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_format_1 = R"(
CREATE TABLE sessions(id TEXT PRIMARY KEY, host TEXT, root TEXT, parent TEXT, agent TEXT, phase TEXT,
  plan_path TEXT, plan_name TEXT, pinned INT, updated INT) WITHOUT ROWID;
CREATE INDEX sessions_by_plan ON sessions(plan_name);
CREATE TABLE notes(session TEXT, key TEXT, value, PRIMARY KEY(session, key)) WITHOUT ROWID;
CREATE TABLE projects(root TEXT PRIMARY KEY, plans_directory TEXT) WITHOUT ROWID;
CREATE TABLE plans(id INTEGER PRIMARY KEY, path TEXT UNIQUE, root TEXT, session TEXT, version INT, present INT,
  stamp TEXT, status TEXT, mark TEXT, marked_version INT, approved_version INT, announced INT, blank INT,
  tasks_done INT, tasks_total INT, heading TEXT, title TEXT, author TEXT, updated INT);
CREATE TABLE revisions(plan INT, version INT, time INT, content BLOB, PRIMARY KEY(plan, version));
CREATE TABLE events(seq INTEGER PRIMARY KEY, time INT, type TEXT, path TEXT, root TEXT, session TEXT,
  version INT, status TEXT);
CREATE TABLE handoff_runs(seq INTEGER PRIMARY KEY, state TEXT, attempts INT, due INT, outcome TEXT);
CREATE TABLE checkpoints(session, number, kind, name, time, state, PRIMARY KEY(session, number)) WITHOUT ROWID;
CREATE TABLE worklog(root, kind, number, open, entry, shared, PRIMARY KEY(root, kind, number)) WITHOUT ROWID;
CREATE TABLE exports(path, fingerprint);
CREATE TABLE tickets(call, call_id, process, session, cwd, time);
PRAGMA user_version = 1;
)";

/// Gives each root its repository, which joins the worktrees of one.
void upgrade_projects(Database& store) {
  store.run_script("ALTER TABLE projects RENAME TO projects_1");
  store.run_script(std::string(k_format_2_projects));
  std::vector<std::string> roots;
  for (Rows rows = store.query("SELECT root FROM projects_1 UNION SELECT root FROM sessions WHERE root != '' "
                               "UNION SELECT root FROM plans WHERE root != ''");
       rows.next();) {
    roots.push_back(rows.text(0));
  }
  for (const std::string& root : roots) {
    ensure_repository(store, root);
  }
  store.run_script(R"(
    UPDATE projects SET plans_directory = old.plans_directory FROM projects_1 AS old
      WHERE old.root = projects.root AND until = 0;
    DROP TABLE projects_1)");
}

/// Revisions stay uncompressed. With no stamp, each plan is read at its next look, which fills in the rest.
void upgrade_plans(Database& store) {
  store.run_script("ALTER TABLE plans RENAME TO plans_1");
  store.run_script(std::string(k_format_2_plans));
  store.run_script(R"(
    ALTER TABLE revisions ADD size;
    ALTER TABLE revisions ADD base;
    INSERT INTO plans SELECT id, path, root, session, version, present, '', announced, title, author,
      iif(status ISNULL, NULL, json_object('blank', blank, 'tasks_done', tasks_done, 'tasks_total', tasks_total,
        'heading', substr(heading, 1, 1000), 'mark', mark, 'marked_version', marked_version,
        'approved_version', approved_version, 'approved_via', iif(approved_version, 'cli', ''), 'status', status,
        'ticked_off', status = 'done' AND tasks_total > 0 AND tasks_done = tasks_total, 'updated', updated))
      FROM plans_1;
    INSERT INTO traits SELECT 's' || length(content), id FROM plans_1
      JOIN revisions ON plan = id AND revisions.version = plans_1.version WHERE content NOTNULL;
    DROP TABLE plans_1)");
}

}  // namespace

void create_format_1(Database& store) {
  store.run_script(std::string(k_format_1));
}

void upgrade_format_1(Database& store) {
  upgrade_plans(store);
  upgrade_projects(store);
  upgrade_memory_of_format_1(store);
  upgrade_sessions_of_format_1(store);
}

}  // namespace planguard
