#include "watch/store/repair.hpp"

#include <cerrno>
#include <cstdio>
#include <vector>

#include "policy/text/text.hpp"
#include "watch/disk/clock.hpp"
#include "watch/disk/environment.hpp"
#include "watch/disk/file.hpp"
#include "watch/store/schema.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

std::vector<std::string> table_names() {
  Database fresh(":memory:", true);
  migrate(fresh);
  std::vector<std::string> names;
  for (Rows rows =
           fresh.query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'");
       rows.next();) {
    names.push_back(rows.text(0));
  }
  return names;
}

/// Copies rows one by one from both ends of a table, so that a bad page costs only what lies between two of
/// them.
int salvage_table(Database& damaged, Database& store, const std::string& table) {
  std::vector<std::string> keys;
  std::vector<std::string> slots;
  for (Rows columns = store.query("SELECT name, pk FROM pragma_table_info(?) ORDER BY pk", table);
       columns.next();) {
    slots.emplace_back("?");
    if (columns.integer(1) > 0) {
      keys.push_back(columns.text(0) + " DESC");
    }
  }
  const std::string insert = concat("INSERT OR IGNORE INTO ", table, " VALUES (", join(slots, ","), ')');
  int saved = 0;
  for (const std::string& order :
       {std::string(), " ORDER BY " + (keys.empty() ? "rowid DESC" : join(keys, ","))}) {
    try {
      for (Rows rows = damaged.query(concat("SELECT * FROM ", table, order)); rows.next();) {
        saved += store.run(insert, WholeRow{rows});
      }
      break;
    } catch (const Error& error) {
      if (error.code() != ErrorCode::corrupt) {
        throw;
      }
    }
  }
  return saved;
}

}  // namespace

std::optional<StoreProblem> examine_store() {
  try {
    Database store = open_store(StoreAccess::read);
    Rows check = store.query("PRAGMA integrity_check(1)");
    if (check.next() && check.text(0) != "ok") {
      return StoreProblem{concat("the store ", store_path(), " is damaged (",
                                 replace_all(check.text(0), "\n", " "), "). Run `planguard doctor --repair`"),
                          true};
    }
    for (const std::string& table : table_names()) {
      store.number(concat("SELECT 1 FROM ", table, " LIMIT 1"));
    }
  } catch (const Error& error) {
    return StoreProblem{error.what(), error.code() == ErrorCode::corrupt};
  }
  return std::nullopt;
}

StoreRepair repair_store() {
  const std::string path = store_path();
  StoreRepair repair{concat(path, ".damaged-", now_ms())};
  for (const char* suffix : {"-wal", "-shm", ""}) {
    if (std::rename((path + suffix).c_str(), (repair.kept_as + suffix).c_str()) != 0 && errno != ENOENT) {
      throw system_failure("set aside", path + suffix);
    }
  }
  Database store = open_store(StoreAccess::write);
  if (!is_regular_file(repair.kept_as)) {
    return repair;
  }
  Database damaged(file_uri(repair.kept_as), false);
  // Lets SQLite read a file that is shorter than its header says.
  damaged.run_script("PRAGMA writable_schema = ON");
  Transaction transaction(store);
  for (const std::string& table : table_names()) {
    repair.rows_saved += salvage_table(damaged, store, table);
  }
  // A plan whose latest text was lost is read again, under a new version; and no row may outlive its plan's.
  store.run_script(R"(
    UPDATE plans SET present = 0, stamp = ''
      WHERE NOT EXISTS (SELECT 1 FROM revisions WHERE plan = id AND revisions.version = plans.version);
    DELETE FROM revisions WHERE NOT EXISTS (SELECT 1 FROM plans WHERE id = plan AND revisions.version <= plans.version);
    DELETE FROM handoff_runs WHERE seq NOT IN (SELECT seq FROM events))");
  transaction.commit();
  return repair;
}

}  // namespace planguard
