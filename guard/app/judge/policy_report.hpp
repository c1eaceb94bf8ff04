#pragma once

#include "policy/config/settings.hpp"
#include "policy/rules/verdict.hpp"
#include "watch/project/project.hpp"

// What the policy of a folder says. `candidate` is a file to use in place of the project's own. Each throws
// if the policy is broken.
namespace planguard {

struct SettingInForce {
  /// Such as "plans.directory" or "agents.docs.allow". An agent's list comes once for each file that has it.
  std::string key;
  SettingValue value;
  /// Never empty, and more than one for a list that adds up.
  std::vector<Origin> origins;
};

struct PolicyInForce {
  Project project;
  std::vector<SettingInForce> settings;
};

PolicyInForce policy_in_force(const std::string& cwd, const std::optional<std::string>& candidate);

struct PolicyTestRun {
  Project project;
  std::vector<std::pair<PolicyTest, Verdict>> outcomes;
  size_t failed = 0;
};

PolicyTestRun test_policy(const std::string& cwd, const std::optional<std::string>& candidate);

}  // namespace planguard
