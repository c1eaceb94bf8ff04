#include "watch/store/repair.hpp"

#include <algorithm>

#include <functional>
#include <vector>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/disk.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/store/events.hpp"
#include "watch/store/format_1.hpp"
#include "watch/store/schema.hpp"
#include "watch/store/store.hpp"
#include "watch/store/store_file.hpp"

namespace planguard {
namespace {

void create_tables(Database& store, int64_t format) {
  format == 1 ? create_format_1(store) : migrate(store);
}

std::vector<std::string> table_names(int64_t format = k_store_version) {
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

/// Gives revisions whose plan's row is lost a plan again: under its path if the index still has that, else
/// under a made-up one.
void recover_plans(Database& damaged, Database& store) {
  read_until_damage(damaged, "SELECT id, path FROM plans INDEXED BY sqlite_autoindex_plans_1",
                    [&](const Rows& row) {
                      store.run("INSERT OR IGNORE INTO plans(id, path) VALUES (?, ?)", WholeRow{row});
                    });
  store.run("INSERT OR IGNORE INTO plans(id, path) SELECT DISTINCT plan, ? || plan || '.md' FROM revisions",
            data_directory() + "/recovered/plan-");
  // Versions go on from the highest that anything tells of. A plan whose latest text is lost is read again.
  store.run_script(R"(
    UPDATE plans SET root = coalesce(plans.root, seen.root), version = max(coalesce(plans.version, 0), seen.version)
      FROM (SELECT path, root, max(version) AS version FROM events GROUP BY path) AS seen WHERE seen.path = plans.path;
    UPDATE plans SET root = coalesce(root, ''),
      version = max(coalesce(version, 0), (SELECT coalesce(max(version), 0) FROM revisions WHERE plan = id));
    UPDATE plans SET present = 0, stamp = ''
      WHERE NOT EXISTS (SELECT 1 FROM revisions WHERE plan = id AND revisions.version = plans.version))");
}

void refuse_unwritable_store() {
  constexpr size_t k_room_for_a_few_commits = size_t{256} << 10;
  std::string folder(parent_of(real_path(store_path())));
  while (!is_directory(folder)) {
    folder = std::string(parent_of(folder));
  }
  if (!has_room(folder, k_room_for_a_few_commits)) {
    throw Error(ErrorCode::storage,
                fmt::format("the disk of the store {} is full, so nothing new is recorded. Free some space",
                            store_path()));
  }
  if (!permissions_allow_writing(path_exists(store_path()) ? store_path() : folder)) {
    throw Error(ErrorCode::storage,
                fmt::format("the store {} is read-only. Check its owner and permissions", store_path()));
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
  // Lets SQLite read a file that is shorter than its header says.
  damaged.run_script("PRAGMA writable_schema = ON");
  int64_t format = k_store_version;
  read_until_damage(damaged, "PRAGMA user_version", [&](const Rows& row) { format = row.integer(0); });
  Transaction transaction(store);
  create_tables(store, format);
  for (const std::string& table : table_names(format)) {
    salvage_table(damaged, store, table, repair);
  }
  recover_plans(damaged, store);
  migrate(store);
  store.run("DELETE FROM handoff_runs WHERE seq NOT IN (SELECT seq FROM events)");
  if (std::ranges::count(repair.damaged_tables, "events") > 0) {
    skip_event_numbers(store);
  }
  transaction.commit();
}

/// The store goes first, because while it is absent nobody touches its log.
void set_store_aside(const std::string& kept_as) {
  for (const char* suffix : {"", "-wal", "-shm"}) {
    rename_if_present(store_path() + suffix, kept_as + suffix);
  }
  sync_to_disk(data_directory());
}

}  // namespace

std::optional<StoreProblem> examine_store() {
  try {
    refuse_unfinished_repair();
    Database store = open_store(StoreAccess::read);
    Rows check = store.query("PRAGMA integrity_check(1)");
    if (check.next() && check.text(0) != "ok") {
      return StoreProblem{fmt::format("the store {} is damaged ({}). Run `planguard doctor --repair`",
                                      store_path(), replace_all(check.text(0), "\n", " ")),
                          true};
    }
    for (const std::string& table : table_names()) {
      store.number(fmt::format("SELECT 1 FROM {} LIMIT 1", table));
    }
    refuse_unwritable_store();
  } catch (const Error& error) {
    return StoreProblem{error.what(), error.code() == ErrorCode::corrupt};
  }
  return std::nullopt;
}

StoreRepair repair_store() {
  const Fd lock = lock_store_folder(k_longest_wait_ms);
  const RepairFiles fresh(fmt::format("{}", now_ms()));
  const RepairFiles files = unfinished_repair().value_or(fresh);
  make_empty_private_file(files.draft);
  sync_to_disk(data_directory());
  // An older planguard starts a new store where it finds none, even in the middle of a repair.
  const bool has_newcomer = path_exists(files.damaged) && path_exists(store_path());
  set_store_aside(has_newcomer ? fresh.damaged : files.damaged);
  StoreRepair repair{files.damaged};
  try {
    publish_store(files.draft, [&](Database& store) { salvage(store, repair); });
  } catch (const Error& error) {
    throw Error(error.code(),
                fmt::format("{}. Nothing is lost: run `planguard doctor --repair` again", error.what()));
  }
  return repair;
}

}  // namespace planguard
