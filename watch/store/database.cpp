#include "watch/store/database.hpp"

#include <sqlite3.h>
#include <sys/stat.h>

#include <chrono>
#include <thread>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

int64_t steady_ms() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

/// SQLite's own handler backs off to 100 ms, which lets newcomers starve whoever has waited longest.
int wait_for_lock(void* total_deadline, int attempts) {
  thread_local int64_t wait_started = 0;
  const int64_t now = steady_ms();
  wait_started = attempts == 0 ? now : wait_started;
  const int64_t deadline = *static_cast<int64_t*>(total_deadline);
  if (now >= (deadline != 0 ? deadline : wait_started + k_longest_wait_ms)) {
    return 0;
  }
  std::this_thread::sleep_for(std::chrono::microseconds(attempts < 4 ? 250 : 1000));
  return 1;
}

Error failure(sqlite3* connection) {
  const std::string start = fmt::format("the store {} ", store_path());
  const std::string detail = fmt::format(" ({}). ", sqlite3_errmsg(connection));
  switch (sqlite3_errcode(connection) & 0xFF) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR:  // Our statements are valid, so a table is missing.
      return {ErrorCode::corrupt,
              fmt::format("{}is damaged{}Run `planguard doctor --repair`", start, detail)};
    case SQLITE_BUSY:
    case SQLITE_PROTOCOL:
      return {ErrorCode::storage,
              fmt::format("{}is locked by another process{}Try again, or end that process", start, detail)};
    case SQLITE_FULL:
    case SQLITE_IOERR:
      return {ErrorCode::storage,
              fmt::format("{}cannot be written{}Check that the disk is not full", start, detail)};
    default:
      return {ErrorCode::storage,
              fmt::format("{}cannot be used{}Check its owner and permissions, and run `planguard doctor`",
                          start, detail)};
  }
}

void check(sqlite3* connection, int result) {
  if (result != SQLITE_OK) {
    throw failure(connection);
  }
}

bool log_has_content(sqlite3* connection) {
  const char* file = sqlite3_db_filename(connection, "main");
  struct stat info {};
  return file != nullptr && *file != '\0' && stat(sqlite3_filename_wal(file), &info) == 0 && info.st_size > 0;
}

}  // namespace

void Rows::Finalizer::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

Rows::Rows(sqlite3* connection, std::string_view sql) {
  sqlite3_stmt* statement = nullptr;
  check(connection,
        sqlite3_prepare_v2(connection, sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
  m_statement.reset(statement);
}

void Rows::bind(int64_t number) {
  check(sqlite3_db_handle(m_statement.get()), sqlite3_bind_int64(m_statement.get(), ++m_bound, number));
}

void Rows::bind(std::string_view text) {
  check(sqlite3_db_handle(m_statement.get()),
        sqlite3_bind_text64(m_statement.get(), ++m_bound, text.empty() ? "" : text.data(), text.size(),
                            SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Rows::bind(Bytes blob) {
  check(sqlite3_db_handle(m_statement.get()),
        sqlite3_bind_blob64(m_statement.get(), ++m_bound, blob.bytes.empty() ? "" : blob.bytes.data(),
                            blob.bytes.size(), SQLITE_TRANSIENT));
}

void Rows::bind(WholeRow row) {
  sqlite3_stmt* source = row.rows.m_statement.get();
  for (int column = 0; column < sqlite3_column_count(source); ++column) {
    check(sqlite3_db_handle(m_statement.get()),
          sqlite3_bind_value(m_statement.get(), ++m_bound, sqlite3_column_value(source, column)));
  }
}

void Rows::bind(std::nullopt_t /*nothing*/) {
  ++m_bound;
}

bool Rows::next() {
  const int result = sqlite3_step(m_statement.get());
  if (result != SQLITE_ROW && result != SQLITE_DONE) {
    throw failure(sqlite3_db_handle(m_statement.get()));
  }
  return result == SQLITE_ROW;
}

int64_t Rows::integer(int column) const {
  return sqlite3_column_int64(m_statement.get(), column);
}

std::string Rows::text(int column) const {
  const void* bytes = sqlite3_column_blob(m_statement.get(), column);
  const size_t size = sqlite3_column_bytes(m_statement.get(), column);
  return bytes == nullptr ? std::string() : std::string(static_cast<const char*>(bytes), size);
}

bool Rows::is_null(int column) const {
  return sqlite3_column_type(m_statement.get(), column) == SQLITE_NULL;
}

// Whoever opens the store first must replay its write-ahead log, so the last to leave empties it. A call that
// found it empty and wrote nothing skips that work.
void Database::Closer::operator()(sqlite3* connection) const {
  if (sqlite3_db_readonly(connection, "main") == 0 && log_has_content(connection)) {
    sqlite3_busy_handler(connection, nullptr, nullptr);
    sqlite3_exec(connection, "PRAGMA journal_size_limit = 0", nullptr, nullptr, nullptr);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
  }
  sqlite3_close_v2(connection);
}

Database::Database(const std::string& uri, bool writable) : m_writable(writable) {
  // By default SQLite prepares 20 cache pages and counts every allocation; a hook reads about five pages.
  static const bool k_configured = sqlite3_config(SQLITE_CONFIG_PAGECACHE, nullptr, 0, 0) == SQLITE_OK &&
                                   sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0) == SQLITE_OK;
  static_cast<void>(k_configured);

  sqlite3* connection = nullptr;
  const int access = writable || uri == ":memory:" ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
  const int result =
      sqlite3_open_v2(uri.c_str(), &connection, access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  if (result != SQLITE_OK) {
    const std::unique_ptr<sqlite3, int (*)(sqlite3*)> unopened(connection, sqlite3_close);
    throw failure(connection);
  }
  m_connection.reset(connection);
  m_writable = writable && sqlite3_db_readonly(connection, "main") == 0;
  sqlite3_busy_handler(connection, wait_for_lock, m_wait_deadline.get());
  sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  // A reader that may not write can open the store only while the log's files exist.
  int persist = 1;
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_PERSIST_WAL, &persist);
}

void Database::run_script(const std::string& sql) {
  check(m_connection.get(), sqlite3_exec(m_connection.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

int64_t Database::last_inserted_id() const {
  return sqlite3_last_insert_rowid(m_connection.get());
}

bool Database::in_transaction() const {
  return sqlite3_get_autocommit(m_connection.get()) == 0;
}

void Database::limit_total_wait(int milliseconds) {
  *m_wait_deadline = steady_ms() + milliseconds;
}

int Database::changes() const {
  return sqlite3_changes(m_connection.get());
}

Transaction::Transaction(Database& database) : m_database(database), m_nested(database.in_transaction()) {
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
}

}  // namespace planguard
