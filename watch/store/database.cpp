#include "watch/store/database.hpp"

#include <sqlite3.h>

#include <utility>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

/// A long-lived connection, such as the watcher's, would otherwise let the log grow to 4 MB.
constexpr int k_log_pages_before_checkpoint = 80;

bool g_is_ending = false;
/// Kept, so that a leak checker sees it as meant.
sqlite3* g_left_open = nullptr;

/// Null unless the store is in WAL mode and has been read.
sqlite3_file* log_of(sqlite3* connection) {
  sqlite3_file* log = nullptr;
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
  const char* name = sqlite3_db_filename(connection, "main");
  return name != nullptr && *name != '\0' && log != nullptr && log->pMethods != nullptr ? log : nullptr;
}

bool log_has_content(sqlite3* connection) {
  sqlite3_file* log = log_of(connection);
  sqlite3_int64 size = 0;
  return log != nullptr && log->pMethods->xFileSize(log, &size) == SQLITE_OK && size > 0;
}

}  // namespace

void expect_process_end() {
  g_is_ending = true;
}

// Whoever opens the store first must replay its write-ahead log, so the last to leave empties it. A call that
// found it empty and wrote nothing skips that work.
void Database::Closer::operator()(sqlite3* connection) const {
  if (sqlite3_db_readonly(connection, "main") == 0 && log_has_content(connection)) {
    sqlite3_busy_handler(connection, nullptr, nullptr);
    sqlite3_exec(connection, "PRAGMA journal_size_limit = 0", nullptr, nullptr, nullptr);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
  } else if (g_is_ending && g_left_open == nullptr && sqlite3_get_autocommit(connection) != 0) {
    g_left_open = connection;
    return;
  }
  sqlite3_close_v2(connection);
}

Database::Database(const std::string& uri, bool writable) : m_writable(writable) {
  // By default SQLite prepares 20 cache pages and counts every allocation; a hook reads about five pages.
  static const bool k_configured = sqlite3_config(SQLITE_CONFIG_PAGECACHE, nullptr, 0, 0) == SQLITE_OK &&
                                   sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0) == SQLITE_OK &&
                                   sqlite3_config(SQLITE_CONFIG_LOOKASIDE, 0, 0) == SQLITE_OK;
  static_cast<void>(k_configured);

  sqlite3* connection = nullptr;
  const int access = writable || uri == ":memory:" ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
  const int result =
      sqlite3_open_v2(uri.c_str(), &connection, access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  if (result != SQLITE_OK) {
    const std::unique_ptr<sqlite3, int (*)(sqlite3*)> unopened(connection, sqlite3_close);
    throw sqlite_failure(connection);
  }
  m_connection.reset(connection);
  m_writable = writable && sqlite3_db_readonly(connection, "main") == 0;
  sqlite3_busy_handler(
      connection,
      [](void* wait, int attempts) { return static_cast<LockWait*>(wait)->pause(attempts) ? 1 : 0; },
      m_wait.get());
  sqlite3_wal_autocheckpoint(connection, k_log_pages_before_checkpoint);
  sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  // A reader that may not write can open the store only while the log's files exist.
  int persist = 1;
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_PERSIST_WAL, &persist);
}

void Database::run_script(const std::string& sql) {
  check_sqlite(m_connection.get(), sqlite3_exec(m_connection.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

int64_t Database::last_inserted_id() const {
  return sqlite3_last_insert_rowid(m_connection.get());
}

bool Database::in_transaction() const {
  return sqlite3_get_autocommit(m_connection.get()) == 0;
}

void Database::limit_total_wait(int milliseconds) {
  m_wait->limit_total(milliseconds);
}

void Database::copy_from(Database& source) {
  sqlite3_backup* backup = sqlite3_backup_init(m_connection.get(), "main", source.m_connection.get(), "main");
  if (backup == nullptr) {
    throw sqlite_failure(m_connection.get());
  }
  const int result = sqlite3_backup_step(backup, -1);
  if (sqlite3_backup_finish(backup) != SQLITE_OK || result != SQLITE_DONE) {
    throw sqlite_failure(m_connection.get());
  }
}

// SQLite would sync a commit while it holds the write lock, and then every writer waits for every other's
// disk. So it does not, and `end_writing` does once the lock is free. A full sync differs only on macOS,
// where a plain one stops at the drive's cache.
void Database::begin_writing() {
  if (!m_has_written) {
    run_script(
        "PRAGMA synchronous = NORMAL; PRAGMA checkpoint_fullfsync = ON; PRAGMA journal_size_limit = 400000");
    m_has_written = true;
  }
}

void Database::end_writing() {
  const int64_t changes = sqlite3_total_changes64(m_connection.get());
  sqlite3_file* log = log_of(m_connection.get());
  if (std::exchange(m_synced_changes, changes) != changes && m_syncs && log != nullptr &&
      log->pMethods->xSync(log, SQLITE_SYNC_FULL) != SQLITE_OK) {
    throw Error(ErrorCode::storage,
                fmt::format("the store {} cannot be synced. Check that the disk is not full", store_path()));
  }
}

int Database::change(Rows statement) {
  statement.next();
  statement.m_statement.reset();
  const int changed = sqlite3_changes(m_connection.get());
  if (!in_transaction()) {
    end_writing();
  }
  return changed;
}

Transaction::Transaction(Database& database) : m_database(database), m_nested(database.in_transaction()) {
  if (!m_nested) {
    m_database.begin_writing();
  }
  m_database.run_script(m_nested ? "SAVEPOINT nested" : "BEGIN IMMEDIATE");
}

Transaction::~Transaction() {
  try {
    if (m_open && m_database.in_transaction()) {
      m_database.run_script(m_nested ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK");
    }
  } catch (const std::exception&) {
    // Closing the connection rolls back too.
  }
}

void Transaction::commit() {
  m_database.run_script(m_nested ? "RELEASE nested" : "COMMIT");
  m_open = false;
  if (!m_nested) {
    m_database.end_writing();
  }
}

bool write_if_convenient(Database& store, const std::function<void()>& write) {
  if (store.in_transaction()) {
    write();
    return true;
  }
  struct Restorer {
    Database& store;
    LockWait wait;
    bool syncs;
    ~Restorer() {
      *store.m_wait = wait;
      store.m_syncs = syncs;
    }
  } const restorer{store, *store.m_wait, std::exchange(store.m_syncs, false)};
  store.limit_total_wait(0);
  try {
    if (store.writable()) {
      Transaction transaction(store);
      write();
      transaction.commit();
      return true;
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::storage) {
      throw;
    }
  }
  return false;
}

}  // namespace planguard
