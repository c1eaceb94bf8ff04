#pragma once

#include <optional>
#include <string>

#include "policy/config/policy.hpp"

namespace planguard {

constexpr std::string_view k_project_policy_name = ".planguard.yaml";

/// A project and the policy in force there. `root`, `home` and the policy's plans directory are free of
/// links.
struct Project {
  std::string root;
  std::string home;
  Policy policy;
};

/// The nearest folder upward with a policy, else with `.git`, else `directory` itself.
std::string find_project_root(const std::string& directory);

/// Reads the user's policy and the project's, or `candidate` in the project's place. Throws `invalid_policy`.
Project load_project(const std::string& root, const std::optional<std::string>& candidate = std::nullopt);

/// For the hook: also makes the next load of the same policies cheaper, by writing beside the store.
Project load_project_and_cache(const std::string& root);

/// The project of the working directory.
Project load_current_project();

}  // namespace planguard
