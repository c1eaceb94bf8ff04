#pragma once

#include <string_view>

#include "watch/daemon/coverage.hpp"
#include "watch/daemon/event_source.hpp"

namespace planguard {

/// The folders to watch, given what exists now.
struct Lookouts {
  WatchList folders;
  /// The wanted folders and their ancestors, present or not. When one appears, goes or moves, this is out of
  /// date.
  PathSet landmarks;

  /// Watches `folder`, or for its arrival, and for whatever would take it away.
  void add(std::string_view folder, Interests interests);
};

/// For the plans, the policy files and the store.
Lookouts lookouts_for(const Coverage& coverage);

/// Whether the hint may stand for a commit to the store, or for another store in its place.
bool concerns_store(std::string_view path);

}  // namespace planguard
