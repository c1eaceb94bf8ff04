#include "watch/store/store.hpp"

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/store/reader_vfs.hpp"
#include "watch/store/schema.hpp"
#include "watch/store/store_file.hpp"

namespace planguard {
namespace {

Database connect(const std::string& uri, bool writable, std::optional<int> total_wait_ms) {
  Database store(uri, writable);
  if (total_wait_ms) {
    store.limit_total_wait(*total_wait_ms);
  }
  return store;
}

/// For a reader, who may neither create a store nor upgrade one.
Database store_in_memory(Database* older = nullptr) {
  Database store(":memory:", false);
  if (older != nullptr) {
    store.copy_from(*older);
  }
  migrate(store);
  store.run_script("PRAGMA query_only = 1");
  return store;
}

Database open_for_reading(std::optional<int> total_wait_ms) {
  if (!store_file_exists()) {
    refuse_unfinished_repair();
    return store_in_memory();
  }
  // SQLite would create whichever of the log's two files is missing, and would update the second.
  const std::string path = real_path(store_path());
  const bool has_log = path_exists(path + "-wal");
  const bool has_index = has_log && path_exists(path + "-shm");
  Database store = connect(file_uri(path) + (has_index ? fmt::format("?readonly_shm=1&vfs={}", reader_vfs())
                                             : has_log ? "?vfs=unix-none"
                                                       : "?immutable=1"),
                           false, total_wait_ms);
  if (has_log && !has_index) {
    store.run_script("PRAGMA locking_mode = EXCLUSIVE");
  }
  return checked_store_version(store) < k_store_version ? store_in_memory(&store) : std::move(store);
}

void create_store(int wait_ms) {
  make_directories(std::string(parent_of(data_directory())));
  make_directories(data_directory(), 0700);
  const Fd lock = lock_store_folder(wait_ms);
  if (!store_file_exists()) {
    refuse_unfinished_repair();
    publish_store(store_path() + ".new", migrate);
  }
}

Database open_for_writing(std::optional<int> total_wait_ms, bool only_if_current) {
  const std::string path = store_path();
  if (!store_file_exists()) {
    if (only_if_current) {
      return open_for_reading(total_wait_ms);
    }
    create_store(total_wait_ms.value_or(k_longest_wait_ms));
  }
  Database store = connect(file_uri(path), true, total_wait_ms);
  if (!store.writable()) {
    throw Error(ErrorCode::storage,
                fmt::format("the store {} is read-only. Check its owner and permissions", path));
  }
  if (checked_store_version(store) < k_store_version) {
    if (only_if_current) {
      return store_in_memory(&store);
    }
    // Of two processes that change the journal mode at once, one fails without waiting.
    const Fd lock = lock_store_folder(total_wait_ms.value_or(k_longest_wait_ms));
    if (checked_store_version(store) < k_store_version) {
      store.run_script("PRAGMA journal_mode = WAL");
      migrate(store);
    }
  }
  return store;
}

}  // namespace

std::string file_uri(const std::string& path) {
  return "file:" + replace_all(replace_all(replace_all(path, "%", "%25"), "?", "%3F"), "#", "%23");
}

Database open_store(StoreAccess access, std::optional<int> total_wait_ms) {
  try {
    if (access != StoreAccess::read) {
      return open_for_writing(total_wait_ms, access == StoreAccess::write_if_current);
    }
  } catch (const Error& error) {
    if (access == StoreAccess::write || error.code() == ErrorCode::corrupt) {
      throw;
    }
  }
  // An attempt to write may have used up the time.
  constexpr int k_last_wait_ms = 200;
  return open_for_reading(total_wait_ms && access != StoreAccess::read ? k_last_wait_ms : total_wait_ms);
}

}  // namespace planguard
