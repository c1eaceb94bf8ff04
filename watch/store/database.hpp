#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "watch/store/rows.hpp"

namespace planguard {

/// One SQLite connection. Every failure is an `Error` with the code `storage` or `corrupt`.
class Database {
 public:
  /// `uri` is a "file:" URI, or ":memory:".
  Database(const std::string& uri, bool writable);

  /// Values are bound to the `?` of `sql` in order, and copied.
  template <typename... Values>
  Rows query(std::string_view sql, const Values&... values) {
    Rows rows(m_connection.get(), *m_wait, sql);
    (rows.bind(values), ...);
    return rows;
  }

  /// Returns how many rows were changed.
  template <typename... Values>
  int run(std::string_view sql, const Values&... values) {
    if (!in_transaction()) {
      begin_writing();
    }
    return change(query(sql, values...));
  }

  /// The first column of the first row, or 0.
  template <typename... Values>
  int64_t number(std::string_view sql, const Values&... values) {
    Rows rows = query(sql, values...);
    return rows.next() ? rows.integer(0) : 0;
  }

  void run_script(const std::string& sql);
  int64_t last_inserted_id() const;
  bool writable() const { return m_writable; }
  bool in_transaction() const;
  /// Changes when another connection commits.
  int64_t data_version() { return number("PRAGMA data_version"); }
  /// How long, from now on, all waits for other processes' locks may take together. Without it, each wait may
  /// take nearly two seconds.
  void limit_total_wait(int milliseconds);
  /// Commits no longer wait for the disk: for a writer that would make a lost one again.
  void skip_syncs() { m_syncs = false; }
  void limit_cache(int kibibytes) { run_script("PRAGMA cache_size = -" + std::to_string(kibibytes)); }
  /// Replaces everything with what `source` holds.
  void copy_from(Database& source);

 private:
  friend class Transaction;
  friend bool write_if_convenient(Database& store, const std::function<void()>& write);
  struct Closer {
    void operator()(sqlite3* connection) const;
  };
  int change(Rows statement);
  void begin_writing();
  void end_writing();

  /// On the heap, because SQLite keeps its address while a `Database` moves.
  std::unique_ptr<LockWait> m_wait = std::make_unique<LockWait>();
  std::unique_ptr<sqlite3, Closer> m_connection;
  bool m_writable;
  bool m_has_written = false;
  bool m_syncs = true;
  int64_t m_synced_changes = 0;
};

/// For the hook: a connection that has nothing to write back is left for the process's end to close. Freeing
/// its schema costs a twentieth of a call.
void expect_process_end();

/// Takes the store's one write lock, and rolls back unless committed. May be nested.
class Transaction {
 public:
  explicit Transaction(Database& database);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Database& m_database;
  bool m_nested;
  bool m_open = true;
};

/// For a hint that nothing depends on: runs `write` in a transaction, unless the store is read-only, locked
/// or full. It waits neither for the lock nor for the disk. Returns whether it wrote.
bool write_if_convenient(Database& store, const std::function<void()>& write);

}  // namespace planguard
