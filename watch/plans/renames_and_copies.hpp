#pragma once

#include <optional>
#include <string>
#include <vector>

#include "watch/store/plans.hpp"
#include "watch/store/whereabouts.hpp"

// Which known plan a file is that turns up at a new path, and where one has gone that left its path.
namespace planguard {

struct PlanOrigin {
  /// Nothing for a new plan.
  std::optional<Plan> plan;
  /// Its file has moved here. Otherwise this file is a copy of it in another worktree.
  bool renamed = false;
  /// The project that the file lies in, where that is not the origin's.
  std::string root;
  /// The same path in other worktrees, where the store had nothing.
  std::vector<std::string> unknown_twins;
};

struct NewFile {
  const std::string& path;
  const DiskEntry& entry;
  const std::string& bytes;
  const PlanDigest& digest;
};

PlanOrigin find_origin(Database& store, const NewFile& file);

/// Unrecorded files that may be this plan under a new name, the likeliest first. None is read.
std::vector<std::string> renaming_suspects(Database& store, const Plan& gone);

/// The unrecorded folder in the archive to which a plan has gone, if it has.
std::optional<std::string> archived_path_of(Database& store, const Plan& gone);

/// The top of the plan's worktree, if that has been removed.
std::optional<std::string> removed_worktree_of(Database& store, const Plan& plan);

/// The plan's path in each of the other worktrees of its repository, if its own has been removed.
std::vector<std::string> paths_after_removal(Database& store, const Plan& gone);

}  // namespace planguard
