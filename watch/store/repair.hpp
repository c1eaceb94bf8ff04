#pragma once

#include <optional>
#include <string>
#include <vector>

namespace planguard {

struct StoreProblem {
  /// The cause and the cure.
  std::string message;
  /// `repair_store` would help. It does not for a newer, locked or read-only store, or a full disk.
  bool damaged = false;
};

/// Reads the whole store, changing nothing. A store that does not exist yet has no problem,
/// unless it could not be created.
std::optional<StoreProblem> examine_store();

struct StoreRepair {
  /// Where the damaged file now lies.
  std::string kept_as;
  int rows_saved = 0;
  /// The tables that could not be read from end to end.
  std::vector<std::string> damaged_tables;
};

/// Sets the damaged store aside, and fills a new one with every row that can still be read. Stop the watcher
/// first. If it is killed or fails, nobody can use the store until another call has finished the job.
StoreRepair repair_store();

}  // namespace planguard
