#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "policy/base/limits.hpp"
#include "watch/store/database.hpp"
#include "watch/worklog/entry.hpp"

namespace planguard {

constexpr size_t k_max_entry_size = k_mebibyte;

enum class Selection { open, all };

/// One repository's entries. It remembers what it has read, so that a change can be worked out with no lock
/// held, and is saved only if nobody else came between.
class WorklogRows {
 public:
  WorklogRows(Database& store, int64_t repository) : m_store(store), m_repository(repository) {}

  /// By number.
  std::vector<Entry> entries(EntryKind kind, Selection selection);
  /// Of every kind, logs too.
  std::vector<Entry> everything();
  /// The last `most` logs whose numbers lie in this range, the earliest first.
  std::vector<Entry> logs(int64_t first, int64_t last, int64_t most);
  std::optional<Entry> find(EntryId id);
  int64_t last_number(EntryKind kind);

  /// Writes `entries` and frees `vacated`, all or none. False if one of those rows is not as it was read, or
  /// was not read and exists.
  bool save(const std::vector<Entry>& entries, const std::vector<EntryId>& vacated = {});

 private:
  std::vector<Entry> read(EntryKind kind, Rows rows);

  Database& m_store;
  int64_t m_repository;
  std::map<EntryId, std::string> m_read;
};

/// A file of a worklog's folder, as planguard has seen it.
struct KnownFile {
  std::string path;
  std::string fingerprint;
};

enum class FileUse { imported, exported };

/// Whether this text was used so at this path, or anywhere for this repository.
bool is_known_file(Database& store, int64_t repository, const KnownFile& file, FileUse use);
bool was_exported_to(Database& store, int64_t repository, const std::string& path);
/// Replaces what is on record for those paths and that use. A path may come with several texts.
void set_known_files(Database& store, int64_t repository, const std::vector<KnownFile>& files, FileUse use);

}  // namespace planguard
