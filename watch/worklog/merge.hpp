#pragma once

#include <string>
#include <vector>

#include "watch/worklog/entry.hpp"

namespace planguard {

/// Where the entries of a merge come from.
struct MergeSource {
  /// Tells one folder from another. Empty for another worklog of the store, which nobody edited by hand.
  std::string folder;
  /// The folder is one that the team shares, so the ids in its files count for more than those given here.
  bool shared = false;
};

struct MergeReport {
  size_t added = 0;
  size_t updated = 0;
  size_t unchanged = 0;
  /// One for each entry that had to take another id, or that stays closed.
  std::vector<std::string> warnings;
};

/// Brings `incoming`, which may hold several copies of an entry, into `entries`. Those that were there keep
/// their positions. Nothing is reopened. A number only ever rises, so that clones which take turns come to
/// agree.
MergeReport merge_entries(std::vector<Entry>& entries, const std::vector<Entry>& incoming,
                          const MergeSource& source);

}  // namespace planguard
