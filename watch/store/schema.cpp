#include "watch/store/schema.hpp"

#include <array>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/store/memory_tables.hpp"
#include "watch/store/session_tables.hpp"

namespace planguard {
namespace {

// Every hook call parses the schema, so it stays small; docs/store.md explains the columns.
constexpr std::string_view k_plan_tables = R"(
CREATE TABLE projects(root TEXT PRIMARY KEY, plans_directory TEXT) WITHOUT ROWID;
CREATE TABLE plans(id INTEGER PRIMARY KEY, path TEXT UNIQUE, root TEXT, session TEXT, version INT, present INT,
  stamp TEXT, status TEXT, mark TEXT, marked_version INT, approved_version INT, announced INT, blank INT,
  tasks_done INT, tasks_total INT, heading TEXT, title TEXT, author TEXT, updated INT);
CREATE TABLE revisions(plan INT, version INT, time INT, content BLOB, PRIMARY KEY(plan, version));
CREATE TABLE events(seq INTEGER PRIMARY KEY, time INT, type TEXT, path TEXT, root TEXT, session TEXT,
  version INT, status TEXT);
CREATE TABLE handoff_runs(seq INTEGER PRIMARY KEY, state TEXT, attempts INT, due INT, outcome TEXT);
)";

/// Entry N turns version N into version N + 1. Released entries never change.
std::array<std::string, k_store_version> migrations() {
  return {fmt::format("{}{}{}", k_session_tables, k_plan_tables, k_memory_tables)};
}

}  // namespace

int64_t checked_store_version(Database& store) {
  const int64_t version = store.number("PRAGMA user_version");
  if (version > k_store_version || version < 0) {
    throw Error(ErrorCode::storage, fmt::format("the store {} has format {} from a newer planguard, and this "
                                                "one reads up to {}. Upgrade planguard",
                                                store_path(), version, k_store_version));
  }
  return version;
}

void migrate(Database& store) {
  Transaction transaction(store);
  for (int64_t version = checked_store_version(store); version < k_store_version; ++version) {
    store.run_script(fmt::format("{}PRAGMA user_version = {}", migrations().at(version), version + 1));
  }
  transaction.commit();
}

}  // namespace planguard
