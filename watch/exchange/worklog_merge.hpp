#pragma once

#include <functional>
#include <string>
#include <vector>

#include "watch/memory/entry.hpp"
#include "watch/store/database.hpp"

namespace planguard {

struct MergeReport {
  size_t added = 0;
  size_t updated = 0;
  size_t unchanged = 0;
  /// One for each entry that had to take another id, or that stays closed.
  std::vector<std::string> warnings;
};

/// Brings entries from the files in `folder` into the project's worklog, all or none. An entry is known again
/// by its first id, its date and its title together. What changed in the file since it was last imported or
/// exported is taken over, but nothing is reopened and no text that was written here is lost. `progress` gets
/// the count of entries done.
MergeReport merge_entries(Database& store, const std::string& root, const std::string& folder,
                          const std::vector<Entry>& incoming,
                          const std::function<void(size_t)>& progress = {});

}  // namespace planguard
