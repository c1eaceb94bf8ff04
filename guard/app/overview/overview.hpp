#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/app/memory/memory.hpp"
#include "guard/app/overview/board.hpp"
#include "guard/app/plans/finding.hpp"
#include "guard/app/setup/worktrees.hpp"
#include "watch/daemon/control.hpp"
#include "watch/store/verdict_log.hpp"

namespace planguard {

/// What a team has said of one plan, and what is left to commit, in sentences.
struct TeamNews {
  std::string plan;
  std::vector<std::string> lines;
};

/// What is going on in a repository, in all of its worktrees.
struct Overview {
  Project project;
  /// Top-level sessions, and subagents that have a worktree of their own. The latest first.
  std::vector<SessionOverview> sessions;
  /// The latest first. Its warnings also name any other part that could not be read.
  PlanList list;
  Board board;
  /// Of the latest few plans that are unfinished or have a problem.
  std::vector<TeamNews> team;
  /// The last few, the oldest first.
  std::vector<LoggedVerdict> denials;
  std::vector<UnguardedWorktree> unguarded;
  MemoryOverview memory;
  WatcherHealth watcher;
  size_t unfinished_handoffs = 0;
};

Overview overview_of(Database& store, const Project& project, const ListProgress& on_progress = nullptr);
/// Only its board, which runs no git.
Board board_of_repository(Database& store, const Project& project);

}  // namespace planguard
