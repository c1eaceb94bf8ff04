#include "watch/store/store_file.hpp"

#include "policy/base/text.hpp"
#include "watch/os/disk.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/folder.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

std::string repair_draft_stem() {
  return store_path() + ".rebuilding-";
}

void remove_log_of(const std::string& database) {
  remove_file(database + "-wal");
  remove_file(database + "-shm");
}

}  // namespace

Fd lock_store_folder(int wait_ms) {
  LockWait wait;
  wait.limit_total(wait_ms);
  int attempts = 0;
  do {
    if (auto lock = try_to_lock_folder(data_directory())) {
      return std::move(*lock);
    }
  } while (wait.pause(attempts++));
  throw Error(ErrorCode::storage,
              fmt::format("the store {} is locked by a process that is creating, upgrading or repairing it. "
                          "Try again",
                          store_path()));
}

bool store_file_exists() {
  const auto entry = disk_entry(store_path(), Links::follow);
  if (entry && (entry->kind != DiskEntry::Kind::file || entry->size == 0)) {
    throw Error(ErrorCode::corrupt,
                fmt::format("the store {} is damaged ({}). Run `planguard doctor --repair`", store_path(),
                            entry->kind == DiskEntry::Kind::file ? "it was cut to zero bytes"
                                                                 : "it is not a regular file"));
  }
  return entry.has_value();
}

void publish_store(const std::string& draft, const std::function<void(Database&)>& fill) {
  remove_log_of(draft);
  // SQLite gives the log's files the mode of this one.
  make_empty_private_file(draft);
  try {
    Database store(file_uri(draft), true);
    store.run_script("PRAGMA journal_mode = MEMORY");
    fill(store);
    store.run_script("PRAGMA journal_mode = WAL");
  } catch (const Error&) {
    make_empty_private_file(draft);  // It may be what filled the disk.
    throw;
  }
  remove_log_of(draft);
  sync_to_disk(draft);
  // SQLite would replay the log of an earlier store into this one.
  remove_log_of(store_path());
  rename_file(draft, store_path());
  sync_to_disk(data_directory());
}

RepairFiles::RepairFiles(std::string_view time)
    : damaged(fmt::format("{}.damaged-{}", store_path(), time)),
      draft(fmt::format("{}{}", repair_draft_stem(), time)) {}

std::optional<RepairFiles> unfinished_repair() {
  const std::string stem = repair_draft_stem();
  for (const FolderEntry& entry : list_folder(data_directory())) {
    const std::string_view path = entry.path;
    if (path.starts_with(stem) && parse_integer(path.substr(stem.size()))) {
      return RepairFiles(path.substr(stem.size()));
    }
  }
  return std::nullopt;
}

void refuse_unfinished_repair() {
  if (unfinished_repair()) {
    throw Error(ErrorCode::corrupt,
                fmt::format("the repair of the store {} has not finished. Run `planguard doctor --repair` to "
                            "go on with it",
                            store_path()));
  }
}

}  // namespace planguard
