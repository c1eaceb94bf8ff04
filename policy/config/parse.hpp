#pragma once

#include <optional>
#include <string>
#include <vector>

#include "policy/config/policy.hpp"
#include "policy/config/yaml.hpp"

namespace planguard {

struct PolicyFile {
  std::string name;
  std::string bytes;
  /// The user's own. A project's may have come with a clone.
  bool trusted = false;
  /// Where a project's file applies, if not at the project root.
  std::string folder;
};

/// What a policy's paths depend on.
struct Surroundings {
  std::string root;
  std::string home;
  std::optional<std::string> (*variable)(const std::string& name) = nullptr;
  /// Where links lead from an absolute path.
  std::string (*real_path)(const std::string& path) = nullptr;
  bool (*exists)(const std::string& path) = nullptr;
  /// So that the caller can keep trees from one run to the next.
  YamlNode (*read_tree)(const PolicyFile& file) = [](const PolicyFile& file) {
    return read_yaml(file.name, file.bytes);
  };
  /// The worktree's top, if that is not `root`.
  std::string top;
  /// What `{project}` stands for at the top, if not that folder's name.
  std::string top_name;
  /// The project's volume takes ".ENV" for ".env".
  bool folds_case = false;
};

/// The defaults with each file laid over them in turn. Throws `invalid_policy` as "file:line:column: cause.
/// Cure".
Policy parse_policy(const std::vector<PolicyFile>& files, const Surroundings& surroundings);

/// Only the entries under `agents`, of a file that no session began under. Throws as `parse_policy` does.
std::vector<AgentRules> parse_agent_rules(const PolicyFile& file, const Surroundings& surroundings);

}  // namespace planguard
