#include <algorithm>

#include "watch/os/file.hpp"
#include "watch/store/checkpoint_rows.hpp"
#include "watch/store/earlier_formats.hpp"
#include "watch/store/repositories.hpp"
#include "watch/store/worklog_rows.hpp"
#include "watch/worklog/history.hpp"
#include "watch/worklog/merge.hpp"

namespace planguard {
namespace {

/// Format 1 kept, for each folder, a copy of the entry as it was last shared there. Those become its history.
Entry entry_of_format_1(EntryKind kind, const Json& stored, const Json& shared) {
  Entry entry = entry_from_json(kind, stored);
  std::optional<Entry> before;
  for (const auto& folder : shared.items()) {
    Entry form = entry_from_json(kind, folder.value);
    if (before) {
      record_edits(*before, form);
    }
    before = std::move(form);
  }
  if (before) {
    record_edits(*before, entry);
  }
  entry.uid = derived_uid(entry);
  return entry;
}

std::vector<Entry> worklog_of_format_1(Database& store, const std::string& root) {
  std::vector<Entry> entries;
  for (const EntryKind kind : k_entry_kinds) {
    for (Rows rows = store.query("SELECT entry, iif(json_valid(shared), shared, '{}') FROM worklog_1"
                                 " WHERE root = ? AND kind = ? ORDER BY number",
                                 root, name_of(kind));
         rows.next();) {
      entries.push_back(entry_of_format_1(kind, parse_json(rows.text(0), "a stored worklog entry"),
                                          parse_json(rows.text(1), "a stored worklog entry")));
    }
  }
  link_successors(entries);
  return entries;
}

void join_worklogs_of_format_1(Database& store) {
  std::vector<std::string> roots;
  for (Rows rows = store.query("SELECT DISTINCT root FROM worklog_1 ORDER BY root"); rows.next();) {
    roots.push_back(rows.text(0));
  }
  // Where ids collide, those of the main checkout stay.
  std::stable_partition(roots.begin(), roots.end(),
                        [](const std::string& root) { return is_directory(root + "/.git"); });
  std::map<int64_t, std::vector<Entry>> worklogs;
  for (const std::string& root : roots) {
    merge_entries(worklogs[ensure_repository(store, root)], worklog_of_format_1(store, root), {});
  }
  for (const auto& [repository, entries] : worklogs) {
    WorklogRows(store, repository).save(entries);
  }
}

}  // namespace

void upgrade_memory_of_format_1(Database& store) {
  store.run_script(
      "ALTER TABLE checkpoints RENAME TO checkpoints_1; ALTER TABLE worklog RENAME TO worklog_1");
  store.run_script(std::string(k_format_2_memory));
  store.run(
      "INSERT INTO checkpoints SELECT session, ?, 'source', value, 0, '', '' FROM notes"
      " WHERE key = 'imported-checkpoint'",
      k_checkpoint_source);
  store.run_script(R"(
    INSERT INTO checkpoints SELECT *, '' FROM checkpoints_1;
    INSERT INTO worklog_files SELECT 0, path, 1, fingerprint FROM exports)");
  join_worklogs_of_format_1(store);
  store.run_script("DROP TABLE checkpoints_1; DROP TABLE worklog_1; DROP TABLE exports");
}

}  // namespace planguard
