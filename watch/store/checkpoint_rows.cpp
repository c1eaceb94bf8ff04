#include "watch/store/checkpoint_rows.hpp"

namespace planguard {
namespace {

CheckpointRow checkpoint_row_in(const Rows& rows) {
  return {rows.integer(0), rows.text(1), rows.text(2), rows.integer(3), rows.text(4), rows.text(5)};
}

}  // namespace

CheckpointRows::CheckpointRows(Database& store, std::string session)
    : m_store(store),
      m_session(std::move(session)),
      m_last_number(last_number()),
      m_current(find(k_current_checkpoint)) {}

int64_t CheckpointRows::last_number() const {
  return m_store.number("SELECT max(number) FROM checkpoints WHERE session = ? AND number > 0", m_session);
}

std::optional<CheckpointRow> CheckpointRows::find(int64_t number) const {
  Rows rows = m_store.query(
      "SELECT number, kind, name, time, state, position FROM checkpoints WHERE session = ? AND number = ?",
      m_session, number);
  return rows.next() ? std::optional(checkpoint_row_in(rows)) : std::nullopt;
}

std::vector<CheckpointRow> CheckpointRows::snapshots(std::string_view kind) const {
  std::vector<CheckpointRow> found;
  for (Rows rows = m_store.query("SELECT number, kind, name, time, state, position FROM checkpoints"
                                 " WHERE session = ? AND number > 0 AND ? IN ('', kind) ORDER BY number DESC",
                                 m_session, kind);
       rows.next();) {
    found.push_back(checkpoint_row_in(rows));
  }
  return found;
}

bool CheckpointRows::commit() {
  if (m_puts.empty() && m_removals.empty()) {
    return true;
  }
  Transaction transaction(m_store);
  if (last_number() != m_last_number || find(k_current_checkpoint) != m_current) {
    return false;
  }
  for (const int64_t number : m_removals) {
    m_store.run("DELETE FROM checkpoints WHERE session = ? AND number = ?", m_session, number);
  }
  for (const CheckpointRow& row : m_puts) {
    m_store.run("REPLACE INTO checkpoints VALUES(?, ?, ?, ?, ?, ?, ?)", m_session, row.number, row.kind,
                row.name, row.time, row.state, row.position);
  }
  transaction.commit();
  return true;
}

int purge_checkpoints(Database& store, const std::string& session) {
  return store.run("DELETE FROM checkpoints WHERE session = ? AND number >= 0", session);
}

std::vector<CheckpointOwner> checkpoint_owners(Database& store) {
  std::vector<CheckpointOwner> owners;
  for (Rows rows = store.query("SELECT session, root FROM checkpoints LEFT JOIN sessions ON id = session"
                               " WHERE number = 0 ORDER BY time DESC");
       rows.next();) {
    owners.push_back({rows.text(0), rows.text(1)});
  }
  return owners;
}

std::vector<std::string> session_and_subagents(Database& store, const std::string& session) {
  std::vector<std::string> family;
  for (Rows rows =
           store.query("WITH RECURSIVE family(id) AS (VALUES(?) UNION SELECT sessions.id FROM sessions"
                       " JOIN family ON sessions.parent = family.id) SELECT id FROM family",
                       session);
       rows.next();) {
    family.push_back(rows.text(0));
  }
  return family;
}

}  // namespace planguard
