#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "watch/store/database.hpp"

// The store's queue of `handoff.run` commands.
namespace planguard {

/// Also while it runs, so that a crash leaves it to be run again.
constexpr std::string_view k_run_pending = "pending";
constexpr std::string_view k_run_done = "done";
constexpr std::string_view k_run_failed = "failed";
constexpr std::string_view k_run_skipped = "skipped";

struct HandoffRun {
  /// Of its `handoff` event.
  int64_t seq = 0;
  std::string state;
  /// Those that came to an end.
  int64_t attempts = 0;
  /// When a pending run may start; for any other, when it ended.
  int64_t due = 0;
  std::string outcome;
  /// The plan.
  std::string path;
};

/// For the `handoff` event with that number.
void queue_run(Database& store, int64_t seq);
/// The oldest first.
std::vector<HandoffRun> pending_runs(Database& store);
/// Those pending, and those that failed or were skipped in the last week. The newest twenty, the newest
/// first.
std::vector<HandoffRun> runs_needing_attention(Database& store);
/// Whether the store still has it as it was read.
bool is_unchanged(Database& store, const HandoffRun& run);
void save_run(Database& store, const HandoffRun& run);

}  // namespace planguard
