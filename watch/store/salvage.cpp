#include "watch/store/salvage.hpp"

#include <algorithm>
#include <functional>

#include <set>
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/disk.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/folder.hpp"
#include "watch/store/earlier_formats.hpp"
#include "watch/store/events.hpp"
#include "watch/store/json_column.hpp"
#include "watch/store/revisions.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

void create_tables(Database& store, int64_t format) {
  format == 1 ? create_format_1(store) : format == 2 ? create_format_2(store) : migrate(store);
}

/// False if it stopped at a damaged page.
bool read_until_damage(Database& damaged, const std::string& sql,
                       const std::function<void(const Rows&)>& take) {
  try {
    for (Rows rows = damaged.query(sql); rows.next();) {
      take(rows);
    }
    return true;
  } catch (const Error& error) {
    return error.code() == ErrorCode::corrupt ? false : throw;
  }
}

/// SQLite reads nothing of a file whose first 100 bytes it does not like, and they hold none of our data. So
/// the rows are read from a copy that has the header of any store.
void copy_with_sound_header(const std::string& damaged, const std::string& copy) {
  using namespace std::string_view_literals;
  constexpr size_t k_header_size = 100;
  // Pages of 4,096 bytes in WAL mode, the size to be taken from the file, schema format 4, and UTF-8.
  std::string header("SQLite format 3\0\x10\0\2\2\0\x40\x20\x20"sv);
  header.resize(k_header_size);
  header[47] = 4;
  header[59] = 1;
  std::string bytes = read_file(damaged, SIZE_MAX).value_or("");
  write_atomically(copy, bytes.replace(0, k_header_size, header));
  if (const auto log = read_file(damaged + "-wal", SIZE_MAX)) {
    write_atomically(copy + "-wal", *log);
  }
}

/// By its tables, since the header may be what is damaged. Nothing if the schema cannot be read.
std::optional<int64_t> format_of(Database& damaged) {
  // Lets SQLite read a file that is shorter than its header says.
  damaged.run_script("PRAGMA writable_schema = ON");
  std::set<std::string> tables;
  read_until_damage(damaged, "SELECT name FROM sqlite_schema",
                    [&](const Rows& row) { tables.insert(row.text(0)); });
  return tables.empty()                 ? std::nullopt
         : tables.contains("notes")     ? std::optional<int64_t>(1)
         : tables.contains("decisions") ? k_store_version
                                        : 2;
}

/// Copies rows one by one from both ends of a table, so that a bad page costs only what lies between two of
/// them.
void salvage_table(Database& damaged, Database& store, const std::string& table, StoreRepair& repair) {
  std::vector<std::string> keys;
  std::vector<std::string> slots;
  for (Rows columns = store.query("SELECT name, pk FROM pragma_table_info(?) ORDER BY pk", table);
       columns.next();) {
    slots.emplace_back("?");
    if (columns.integer(1) > 0) {
      keys.push_back(columns.text(0) + " DESC");
    }
  }
  const std::string insert = fmt::format("INSERT OR IGNORE INTO {} VALUES ({})", table, join(slots, ","));
  const auto copy = [&](const Rows& row) { repair.rows_saved += store.run(insert, WholeRow{row}); };
  if (const std::string select = "SELECT * FROM " + table; !read_until_damage(damaged, select, copy)) {
    read_until_damage(
        damaged, fmt::format("{} ORDER BY {}", select, keys.empty() ? "rowid DESC" : join(keys, ",")), copy);
    repair.damaged_tables.push_back(table);
  }
}

/// As plan and version: those with a wrong checksum, or whose base is lost.
std::vector<std::pair<int64_t, int64_t>> unreadable_revisions(Database& store) {
  std::vector<std::pair<int64_t, int64_t>> unreadable;
  for (Rows rows = store.query("SELECT plan, version FROM revisions WHERE base NOTNULL"); rows.next();) {
    try {
      find_revision(store, {.id = rows.integer(0)}, rows.integer(1));
    } catch (const Error& error) {
      if (error.code() != ErrorCode::corrupt) {
        throw;
      }
      unreadable.emplace_back(rows.integer(0), rows.integer(1));
    }
  }
  return unreadable;
}

void drop_unreadable_rows(Database& store, StoreRepair& repair) {
  const auto note = [&](const char* table, int rows) {
    if (rows > 0 && std::ranges::count(repair.damaged_tables, table) == 0) {
      repair.damaged_tables.emplace_back(table);
    }
  };
  for (const auto& [plan, version] : unreadable_revisions(store)) {
    note("revisions", store.run("DELETE FROM revisions WHERE plan = ? AND version = ?", plan, version));
  }
  note("plans",
       store.run("UPDATE plans SET state = NULL, present = 0 WHERE state NOTNULL AND NOT json_valid(state)"));
  note("decisions", store.run("DELETE FROM decisions WHERE NOT json_valid(body)"));
  note("sessions",
       store.run("UPDATE sessions SET state = NULL WHERE state NOTNULL AND NOT json_valid(state)"));
  note("hook_memory", store.run("DELETE FROM hook_memory WHERE NOT json_valid(state)"));
  note("comments",
       store.run("UPDATE comments SET body = NULL, open = 0 WHERE body NOTNULL AND NOT json_valid(body)"));
}

/// Gives revisions whose plan's row is lost a plan again: under its path if the index still has that, else
/// under a made-up one.
void recover_plans(Database& damaged, Database& store) {
  read_until_damage(damaged, "SELECT id, path FROM plans INDEXED BY sqlite_autoindex_plans_1",
                    [&](const Rows& row) {
                      store.run("INSERT OR IGNORE INTO plans(id, path) VALUES (?, ?)", WholeRow{row});
                    });
  store.run(
      "INSERT OR IGNORE INTO plans(id, path) SELECT DISTINCT plan, ? || plan || '.md' FROM revisions "
      "WHERE plan NOT IN (SELECT id FROM plans)",
      data_directory() + "/recovered/plan-");
  // Versions go on from the highest that anything tells of. A plan whose latest text is lost is read again.
  store.run_script(R"(
    UPDATE plans SET root = coalesce(plans.root, seen.root), version = seen.version
      FROM (SELECT path, root, max(version) AS version FROM events GROUP BY path) AS seen
      WHERE seen.path = plans.path AND plans.version ISNULL;
    UPDATE plans SET root = coalesce(root, ''),
      version = max(coalesce(version, 0), (SELECT coalesce(max(version), 0) FROM revisions WHERE plan = id))
      WHERE state ISNULL;
    UPDATE plans SET present = 0, stamp = ''
      WHERE NOT EXISTS (SELECT 1 FROM revisions WHERE plan = id AND revisions.version = plans.version))");
}

/// A new repository must not get the number of a lost one, and with it that one's worklog.
void recover_repositories(Database& store) {
  store.run(
      "INSERT OR IGNORE INTO repositories SELECT repository, top, '', '' FROM projects WHERE until = 0");
  store.run("INSERT OR IGNORE INTO repositories SELECT repository, '', '', '' FROM worklog");
}

}  // namespace

std::vector<std::string> table_names(int64_t format) {
  Database fresh(":memory:", true);
  create_tables(fresh, format);
  std::vector<std::string> names;
  for (Rows rows =
           fresh.query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'");
       rows.next();) {
    names.push_back(rows.text(0));
  }
  return names;
}

void check_plan_rows(Database& store) {
  if (store.number("SELECT 1 FROM plans WHERE state NOTNULL AND NOT json_valid(state) UNION "
                   "SELECT 1 FROM comments WHERE body NOTNULL AND NOT json_valid(body) UNION "
                   "SELECT 1 FROM decisions WHERE NOT json_valid(body) UNION "
                   "SELECT 1 FROM sessions WHERE state NOTNULL AND NOT json_valid(state) UNION "
                   "SELECT 1 FROM hook_memory WHERE NOT json_valid(state)") != 0 ||
      !unreadable_revisions(store).empty()) {
    throw damaged_row("a part of a plan's or a session's record");
  }
}

void salvage(Database& store, StoreRepair& repair) {
  const auto entry = disk_entry(repair.kept_as, Links::follow);
  if (!entry || entry->kind != DiskEntry::Kind::file || entry->size == 0) {
    migrate(store);
    repair.damaged_tables = table_names();
    skip_event_numbers(store);
    return;
  }
  Database damaged(file_uri(repair.kept_as), false);
  std::optional<int64_t> found = format_of(damaged);
  std::optional<TemporaryFolder> folder;
  if (!found) {
    const std::string copy = join_path(folder.emplace("planguard-repair").path(), "copy.db");
    copy_with_sound_header(repair.kept_as, copy);
    damaged = Database(file_uri(copy), false);
    found = format_of(damaged);
  }
  const int64_t format = found.value_or(k_store_version);

  Transaction transaction(store);
  create_tables(store, format);
  for (const std::string& table : table_names(format)) {
    salvage_table(damaged, store, table, repair);
  }
  migrate(store);
  drop_unreadable_rows(store, repair);
  recover_plans(damaged, store);
  recover_repositories(store);
  store.run("DELETE FROM handoff_runs WHERE seq NOT IN (SELECT seq FROM events)");
  if (std::ranges::count(repair.damaged_tables, "events") > 0) {
    skip_event_numbers(store);
  }
  transaction.commit();
}

}  // namespace planguard
