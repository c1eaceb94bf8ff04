#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"

// What a layer keeps rests on the real files: on those that it hides, and on the sources from which it was
// built. It is good only while they stay as they were. The one change that it outlasts is a save of a
// source, since the build tool sees the newer time.
namespace planguard {

/// Of what earlier commands have left on a layer.
enum class Freshness {
  stale,
  /// No source has been added, removed or replaced. One may have been overwritten and given an old time.
  fresh_at_a_glance,
  fresh,
};

constexpr size_t k_all_sources = std::numeric_limits<size_t>::max();

/// What a layer was built from.
struct Sources {
  /// False for a tool's cache.
  bool in_worktree = false;
  /// What is no source, such as `.git` and the plans. Absolute.
  std::vector<std::string> apart;
};

/// Records what `layer.kept` rests on. False, with no record, if any of that changed after `since`, which is
/// in epoch nanoseconds. Looks at every source.
bool record_footing(const Layer& layer, const Sources& sources, int64_t since);
/// Before the kept folder changes, so that a crash leaves it stale.
void forget_footing(const Layer& layer);

/// Stale without a record. Looks at each hidden entry and each folder of the sources, and at each source too
/// unless there are more than `most_sources`.
Freshness freshness_of(const Layer& layer, const Sources& sources, size_t most_sources);

}  // namespace planguard
