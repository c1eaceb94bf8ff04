#include "watch/store/worklog_rows.hpp"

#include <algorithm>

#include "policy/base/text.hpp"

namespace planguard {

std::vector<Entry> WorklogRows::read(EntryKind kind, Rows rows) {
  std::vector<Entry> found;
  while (rows.next()) {
    const EntryId id{kind, rows.integer(0)};
    std::string text = rows.text(1);
    m_read[id] = fingerprint(text);
    found.push_back(entry_from_json(kind, parse_json(std::move(text), "a stored worklog entry")));
    found.back().id = id;
  }
  return found;
}

std::vector<Entry> WorklogRows::entries(EntryKind kind, Selection selection) {
  return read(kind, m_store.query("SELECT number, entry FROM worklog WHERE repository = ? AND kind = ?"
                                  " AND (open OR ?) ORDER BY number",
                                  m_repository, name_of(kind), int64_t{selection == Selection::all}));
}

std::vector<Entry> WorklogRows::everything() {
  std::vector<Entry> all = entries(EntryKind::log, Selection::all);
  for (const EntryKind kind : k_entry_kinds) {
    std::ranges::move(entries(kind, Selection::all), std::back_inserter(all));
  }
  return all;
}

std::vector<Entry> WorklogRows::logs(int64_t first, int64_t last, int64_t most) {
  std::vector<Entry> found = read(
      EntryKind::log, m_store.query("SELECT number, entry FROM worklog WHERE repository = ? AND kind = 'log'"
                                    " AND number BETWEEN ? AND ? ORDER BY number DESC LIMIT ?",
                                    m_repository, first, last, most));
  std::ranges::reverse(found);
  return found;
}

std::optional<Entry> WorklogRows::find(EntryId id) {
  std::vector<Entry> found =
      read(id.kind,
           m_store.query("SELECT number, entry FROM worklog WHERE repository = ? AND kind = ? AND number = ?",
                         m_repository, name_of(id.kind), id.number));
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

int64_t WorklogRows::last_number(EntryKind kind) {
  return m_store.number("SELECT max(number) FROM worklog WHERE repository = ? AND kind = ?", m_repository,
                        name_of(kind));
}

bool WorklogRows::save(const std::vector<Entry>& entries, const std::vector<EntryId>& vacated) {
  struct Row {
    /// Empty for a row that goes.
    std::string text;
    bool open = false;
  };
  std::map<EntryId, Row> rows;
  for (const EntryId id : vacated) {
    rows[id];
  }
  for (const Entry& entry : entries) {
    rows[entry.id] = {json_text(stored_entry_json(entry)), entry.is_open()};
  }
  if (rows.empty()) {
    return true;
  }
  Transaction transaction(m_store);
  for (const auto& [id, row] : rows) {
    std::string present;
    if (Rows old = m_store.query(
            "DELETE FROM worklog WHERE repository = ? AND kind = ? AND number = ? RETURNING entry",
            m_repository, name_of(id.kind), id.number);
        old.next()) {
      present = fingerprint(old.text(0));
    }
    if (present != m_read[id]) {
      return false;
    }
    if (!row.text.empty()) {
      m_store.run("INSERT INTO worklog VALUES(?, ?, ?, ?, ?)", m_repository, name_of(id.kind), id.number,
                  int64_t{row.open}, row.text);
    }
  }
  transaction.commit();
  return true;
}

bool is_known_file(Database& store, int64_t repository, const KnownFile& file, FileUse use) {
  return store.number(
             "SELECT 1 FROM worklog_files WHERE fingerprint = ? AND exported = ? AND (path = ? OR repository "
             "= ?)",
             file.fingerprint, int64_t{use == FileUse::exported}, file.path, repository) != 0;
}

bool was_exported_to(Database& store, int64_t repository, const std::string& path) {
  return store.number("SELECT 1 FROM worklog_files WHERE exported AND path = ? AND repository IN (0, ?)",
                      path, repository) != 0;
}

void set_known_files(Database& store, int64_t repository, const std::vector<KnownFile>& files, FileUse use) {
  const int64_t exported = use == FileUse::exported ? 1 : 0;
  Transaction transaction(store);
  for (const KnownFile& file : files) {
    store.run("DELETE FROM worklog_files WHERE path = ? AND exported = ?", file.path, exported);
  }
  for (const KnownFile& file : files) {
    store.run("INSERT INTO worklog_files VALUES(?, ?, ?, ?)", repository, file.path, exported,
              file.fingerprint);
  }
  transaction.commit();
}

}  // namespace planguard
