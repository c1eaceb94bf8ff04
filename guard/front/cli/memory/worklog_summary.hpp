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

inline Json worklog_summary_json(Database& store, const std::string& root) {
  return memory_summary_json(memory_overview(store, root));
}
inline void print_worklog_summary(Database& store, const std::string& root) {
  print_memory_summary(memory_overview(store, root));
}

}  // namespace planguard
