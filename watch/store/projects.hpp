#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "watch/project/project.hpp"
#include "watch/store/database.hpp"
#include "watch/store/plans.hpp"
#include "watch/store/revisions.hpp"

namespace planguard {

struct KnownProject {
  std::string root;
  /// As its host last saw it, which the watcher may be unable to work out: `${VAR}` is the host's.
  std::string plans_directory;
  /// The user's policy file that its hook read, or empty.
  std::string user_policy;
  /// The top of its worktree.
  std::string top;
  int64_t repository = 0;
  /// Of `top`, as `folder_identity`.
  std::string identity;

  bool operator==(const KnownProject&) const = default;
};

/// For the hook: makes the project known to the watcher, with this process's user policy, and follows its
/// repository if that has moved. Costs no write if nothing is new.
void register_project(Database& store, const Project& project);
/// For any other caller, whose environment need not be the host's: leaves a hook's user policy in force.
void introduce_project(Database& store, const Project& project);
/// The same, for a project that was read under another user policy than this process's.
void introduce_project(Database& store, const Project& project, const std::string& user_file);

std::vector<KnownProject> known_projects(Database& store);
std::vector<KnownProject> projects_of_repository(Database& store, int64_t repository);

std::optional<std::string> plans_directory_of(Database& store, const std::string& root);

/// The user's policy file for this project: the one that its hook read, else this process's.
std::string user_policy_of(Database& store, const std::string& root);

/// A stored project, under the user's policy that its hook read, whatever this process's environment is.
Project load_known_project(Database& store, const std::string& root);

}  // namespace planguard
