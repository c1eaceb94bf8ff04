#pragma once

#include <optional>
#include <string>

#include "policy/config/parse.hpp"
#include "watch/project/worktree.hpp"

namespace planguard {

constexpr std::string_view k_project_policy_name = ".planguard.yaml";

/// A project and the policy in force there. `root`, `home` and the policy's plans directory are free of
/// links.
struct Project {
  std::string root;
  std::string home;
  Policy policy;
  /// The worktree that holds `root`, if there is git.
  std::optional<Worktree> worktree;
  /// That worktree's top, else `root`.
  std::string top;
  /// What `policy` was read from: the user's file, then each from `top` down to `root`.
  std::vector<PolicyFile> files;
  /// The last of `files` is on trial, in place of the root's own.
  bool has_candidate = false;
  /// Its volume takes names that differ in case for one, as macOS does by default.
  bool folds_case = false;
};

/// The nearest folder upward with a policy, else with `.git`, else `directory` itself. A linked worktree has
/// the main checkout's policies where it lacks its own, and its root never lies in another checkout.
std::string find_project_root(const std::string& directory);

/// The policy file of `folder`, which is in `worktree`: its own, else the main checkout's, since git does not
/// copy an untracked one.
std::optional<std::string> policy_file_of(std::string_view folder, const std::optional<Worktree>& worktree);

/// The file `path`, for `folder`. Throws `invalid_policy`.
PolicyFile read_policy(const std::string& path, std::string_view folder);

/// For reading more policy files beside the project's.
Surroundings surroundings_of(const Project& project);

/// Reads the user's policy and the project's, with `candidate` in place of the root's. Throws
/// `invalid_policy`.
Project load_project(const std::string& root, const std::optional<std::string>& candidate = std::nullopt);

/// For the hook: also makes the next load of the same policies cheaper, by writing beside the store.
Project load_project_and_cache(const std::string& root);

/// With the user's policy that another environment names.
Project load_project_under(const std::string& root, const std::string& user_file);

/// The project of the working directory.
Project load_current_project();

}  // namespace planguard
