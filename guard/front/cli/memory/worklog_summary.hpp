#pragma once

#include "guard/app/memory/memory.hpp"
#include "watch/json/json.hpp"

namespace planguard {

/// An object with the open `todos`, `blockers` and `decisions`, the `checkpoints`, `latest_log` and
/// `worklog_to_import`.
Json memory_summary_json(const MemoryOverview& overview);
Json checkpoints_json(const std::vector<SessionCheckpoint>& checkpoints);

/// A few lines, after an empty one. Nothing if nothing is open.
void print_memory_summary(const MemoryOverview& overview);

}  // namespace planguard
