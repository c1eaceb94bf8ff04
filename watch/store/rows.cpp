#include "watch/store/rows.hpp"

#include <sqlite3.h>

#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

/// The failures that pass once another process has rebuilt the log's index. SQLite does not wait for these.
bool is_passing(sqlite3* connection) {
  const int code = sqlite3_extended_errcode(connection);
  return code == SQLITE_READONLY_RECOVERY || code == SQLITE_READONLY_CANTINIT ||
         code == SQLITE_READONLY_CANTLOCK;
}

}  // namespace

Error sqlite_failure(sqlite3* connection) {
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

void check_sqlite(sqlite3* connection, int result) {
  if (result != SQLITE_OK) {
    throw sqlite_failure(connection);
  }
}

void Rows::Finalizer::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

Rows::Rows(sqlite3* connection, LockWait& wait, std::string_view sql) : m_wait(&wait) {
  sqlite3_stmt* statement = nullptr;
  for (int attempts = 0; sqlite3_prepare_v2(connection, sql.data(), static_cast<int>(sql.size()), &statement,
                                            nullptr) != SQLITE_OK;
       ++attempts) {
    if (!is_passing(connection) || !wait.pause(attempts)) {
      throw sqlite_failure(connection);
    }
  }
  m_statement.reset(statement);
}

void Rows::bind(int64_t number) {
  check_sqlite(sqlite3_db_handle(m_statement.get()),
               sqlite3_bind_int64(m_statement.get(), ++m_bound, number));
}

void Rows::bind(std::string_view text) {
  check_sqlite(sqlite3_db_handle(m_statement.get()),
               sqlite3_bind_text64(m_statement.get(), ++m_bound, text.empty() ? "" : text.data(), text.size(),
                                   SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Rows::bind(Bytes blob) {
  check_sqlite(sqlite3_db_handle(m_statement.get()),
               sqlite3_bind_blob64(m_statement.get(), ++m_bound, blob.bytes.empty() ? "" : blob.bytes.data(),
                                   blob.bytes.size(), SQLITE_TRANSIENT));
}

void Rows::bind(WholeRow row) {
  sqlite3_stmt* source = row.rows.m_statement.get();
  for (int column = 0; column < sqlite3_column_count(source); ++column) {
    check_sqlite(sqlite3_db_handle(m_statement.get()),
                 sqlite3_bind_value(m_statement.get(), ++m_bound, sqlite3_column_value(source, column)));
  }
}

void Rows::bind(std::nullopt_t /*nothing*/) {
  ++m_bound;
}

bool Rows::next() {
  sqlite3* connection = sqlite3_db_handle(m_statement.get());
  const bool is_first = sqlite3_stmt_busy(m_statement.get()) == 0;
  for (int attempts = 0;; ++attempts) {
    const int result = sqlite3_step(m_statement.get());
    if (result == SQLITE_ROW || result == SQLITE_DONE) {
      return result == SQLITE_ROW;
    }
    if (!is_first || !is_passing(connection) || !m_wait->pause(attempts)) {
      throw sqlite_failure(connection);
    }
    sqlite3_reset(m_statement.get());
  }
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

}  // namespace planguard
