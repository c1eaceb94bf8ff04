#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "watch/store/database.hpp"

namespace planguard {

/// The state of a worktree at a session's latest handoff, with which `plans verify` compares.
struct Baseline {
  int64_t plan = 0;
  int64_t version = 0;
  int64_t time = 0;
  /// The store does not read these bytes, so they must hold no absolute path.
  std::string state;
};

/// Replaces the session's earlier one. Work it out before taking the write lock.
void save_baseline(Database& store, const std::string& session, const Baseline& baseline);
std::optional<Baseline> find_baseline(Database& store, const std::string& session);

}  // namespace planguard
