#pragma once

#include <optional>
#include <string>
#include <vector>

#include "policy/base/limits.hpp"
#include "watch/json/json.hpp"
#include "watch/memory/entry.hpp"
#include "watch/store/database.hpp"

namespace planguard {

constexpr size_t k_max_entry_size = k_mebibyte;

/// What to change in an entry. An empty text changes nothing.
struct EntryChange {
  /// For a todo: open, done or dropped. For a blocker: open or resolved.
  std::string status;
  std::string priority;
  /// Added to the notes, or to the resolution of a blocker that this change resolves.
  std::string note;
};

/// One project's todos, blockers and decisions. No entry is ever deleted, so no id is ever given twice.
class Worklog {
 public:
  enum class Selection { open, all };

  Worklog(Database& store, std::string root) : m_store(store), m_root(std::move(root)) {}

  /// By number.
  std::vector<Entry> entries(EntryKind kind, Selection selection) const;
  /// The most important first: open before closed, then todos by priority and decisions from the newest.
  std::vector<Entry> ranked(EntryKind kind, Selection selection) const;
  /// Throws `not_found`.
  Entry get(EntryId id) const;

  /// Takes the kind, title, priority, details and any status from `draft`.
  Entry add(Entry draft);
  Entry change(EntryId id, const EntryChange& change);
  /// Marks the decision `old` as replaced by the decision `successor`.
  Entry supersede(EntryId old, EntryId successor);
  /// Archives the closed todos, and returns them.
  std::vector<Entry> archive();

  // For import and export, which hold a transaction.

  int64_t last_number(EntryKind kind) const;
  void put(const Entry& entry);
  /// The entry as it stood in `folder` at the last import or export; for a new folder, as in the first one.
  std::optional<Entry> shared_form(EntryId id, const std::string& folder) const;
  void set_shared_form(const Entry& entry, const std::string& folder);

 private:
  /// By folder.
  Json shared_forms(EntryId id) const;
  void put_within_limit(const Entry& entry);

  Database& m_store;
  std::string m_root;
};

/// `parse_entry_id`, but throws with the right spelling.
EntryId require_entry_id(std::string_view text, EntryKind bare);

}  // namespace planguard
