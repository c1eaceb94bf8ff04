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
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/store/salvage.hpp"
#include "watch/store/store.hpp"
#include "watch/store/store_file.hpp"

namespace planguard {
namespace {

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

/// The store goes first, because while it is absent nobody touches its log.
void set_store_aside(const std::string& kept_as) {
  for (const char* suffix : {"", "-wal", "-shm"}) {
    rename_file(store_path() + suffix, kept_as + suffix);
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
    check_plan_rows(store);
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
