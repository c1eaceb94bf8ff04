#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/app/plans/actor.hpp"
#include "watch/exchange/documents.hpp"
#include "watch/exchange/worklog_files.hpp"
#include "watch/memory/checkpoint_store.hpp"
#include "watch/memory/worklog.hpp"
#include "watch/store/store.hpp"

namespace planguard {

/// What a repository's memory holds that is still of use.
struct MemoryOverview {
  /// In the order of `k_entry_kinds`, each the most important first.
  std::vector<std::vector<Entry>> open;
  std::vector<SessionCheckpoint> checkpoints;
  std::optional<Entry> latest_log;
  /// The project's .worklog/ may hold entries that are not in the store.
  bool files_to_import = false;
};

MemoryOverview memory_overview(Database& store, const std::string& root);

struct CheckpointImport {
  Reading reading;
  CheckpointsAdded added;
};

struct ClearedCheckpoint {
  bool cleared = false;
  std::string undo;
};

struct WorklogDocument {
  std::string path;
  int64_t number = 0;
  /// The decision that an ADR sets out.
  std::optional<Entry> decision;
};

/// The checkpoints and the worklog, as one person or agent may use them. No operation needs the policy but
/// an agent's `create_document`, so a broken one stops no other.
class Memory {
 public:
  /// For a person who works in `directory`. It opens the store itself, and creates none just to read.
  Memory(const std::string& directory, std::string via);
  /// `session` is an agent's own, the only one whose checkpoint it reaches.
  Memory(Database& store, std::string root, Actor actor, std::string session);

  const std::string& root() const { return m_root; }
  MemoryOverview overview();

  // Those that return a text name the snapshot that undoes them, if there is one.
  std::optional<Checkpoint> checkpoint(const std::string& session);
  Checkpoint snapshot(const std::string& session, const std::string& name);
  std::vector<Snapshot> snapshots(const std::string& session);
  std::vector<SessionCheckpoint> checkpoints();
  Checkpoint save(const std::string& session, const CheckpointFields& fields, const std::string& snapshot);
  std::string restore(const std::string& session, const std::string& name);
  std::string copy(const std::string& from, const std::string& session);
  ClearedCheckpoint clear(const std::string& session, bool purge);
  /// A `folder` is absolute, or empty for the usual one.
  CheckpointImport import_checkpoint(const std::string& session, const std::string& folder);

  std::vector<Entry> entries(EntryKind kind, Selection selection);
  Entry entry(EntryId id);
  Entry add(const Entry& draft, std::optional<EntryId> supersedes = std::nullopt);
  Entry change(EntryId id, const EntryChange& change);
  /// Returns the successor.
  Entry supersede(EntryId old, EntryId successor);
  std::vector<Entry> archive();
  WorklogImport import_files(const std::string& folder, const ImportProgress& progress);
  std::vector<std::string> export_files(const std::string& folder, bool force);

  Entry log(const std::string& text);
  /// The log of `date`, or of the latest day that has one.
  std::vector<Entry> day(const std::string& date);
  /// Logs a summary of today. What comes next is `next`, and the next steps of `session` if one is given.
  Entry close_day(const std::vector<std::string>& next, const std::string& session);
  /// An ADR that is made from a `decision` needs no title, and each then names the other.
  WorklogDocument create_document(DocumentKind kind, const std::string& title,
                                  std::optional<EntryId> decision);

 private:
  Database& store(StoreAccess access);
  Worklog worklog(StoreAccess access) { return {store(access), m_root}; }
  void require_own(const std::string& session) const;
  void require_a_person(std::string_view deed) const;

  std::optional<Database> m_opened;
  Database* m_lent = nullptr;
  std::string m_root;
  Actor m_actor;
  std::string m_session;
};

}  // namespace planguard
