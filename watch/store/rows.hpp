#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "policy/base/error.hpp"
#include "watch/store/lock_wait.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace planguard {

/// The connection's last error, with its cure.
Error sqlite_failure(sqlite3* connection);
void check_sqlite(sqlite3* connection, int result);

/// Binds as a BLOB, for text that may not be UTF-8.
struct Bytes {
  std::string_view bytes;
};

class Rows;

/// Binds each column of another statement's current row, keeping its type.
struct WholeRow {
  const Rows& rows;
};

/// The rows of one statement. NULL reads as 0 or as empty text.
class Rows {
 public:
  bool next();
  int64_t integer(int column) const;
  std::string text(int column) const;
  bool is_null(int column) const;

 private:
  friend class Database;
  struct Finalizer {
    void operator()(sqlite3_stmt* statement) const;
  };

  Rows(sqlite3* connection, LockWait& wait, std::string_view sql);
  void bind(int64_t number);
  void bind(std::string_view text);
  void bind(Bytes blob);
  void bind(WholeRow row);
  void bind(std::nullopt_t nothing);
  template <typename T>
  void bind(const std::optional<T>& value) {
    value ? bind(*value) : bind(std::nullopt);
  }

  std::unique_ptr<sqlite3_stmt, Finalizer> m_statement;
  LockWait* m_wait;
  int m_bound = 0;
};

}  // namespace planguard
