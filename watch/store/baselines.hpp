#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "watch/store/database.hpp"

namespace planguard {

/// The state of a worktree at a session's latest handoff, with which `plans verify` compares.
struct Baseline {
  std::string session;
  int64_t plan = 0;
  int64_t version = 0;
  int64_t time = 0;
  /// Empty until it has been taken. The store does not read it, so it holds no absolute path.
  std::string snapshot;
};

/// Replaces the session's earlier one. The handoff's own transaction saves it without a snapshot.
void save_baseline(Database& store, const Baseline& baseline);
/// Does nothing if that handoff has one already, or is no longer the session's latest.
void complete_baseline(Database& store, const Baseline& baseline, const std::string& snapshot);

std::optional<Baseline> find_baseline(Database& store, const std::string& session);
std::optional<Baseline> latest_baseline_of_plan(Database& store, int64_t plan);
std::vector<Baseline> baselines_awaiting_snapshot(Database& store, int64_t since_ms);

}  // namespace planguard
