// The input is the policy of a cloned project.
#include "fuzz/fuzz.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/config/parse.hpp"

namespace planguard::fuzz {
namespace {

const Surroundings k_surroundings = {
    .root = "/home/user/project",
    .home = "/home/user",
    .variable =
        [](const std::string& name) {
          return name == "HOME" ? std::optional<std::string>("/home/user") : std::nullopt;
        },
    .real_path = [](const std::string& path) { return normal_path(path); },
    .exists = [](const std::string&) { return false; },
};

void expect_no_reach_outside(const Policy& policy) {
  expect(policy.handoff_run.empty() && policy.self_protect &&
             policy.shell_confine == ShellConfinement::automatic,
         "a project sets none of the user's own keys");
  expect(policy.is_planning_agent("plan"), "a project cannot release the user's planning agent");
  for (const std::string& path : policy.shell_writable) {
    expect(is_within(normal_path(path), k_surroundings.root), "a project opens nothing outside to the shell");
  }
  for (const AgentRules& rules : policy.agents) {
    for (const PathRule& rule : rules.allow.value_or(std::vector<PathRule>())) {
      expect(!rule.glob.matches("/home/user/.bashrc") && !rule.glob.matches("/etc/passwd"),
             "a project allows nothing outside");
    }
  }
  const std::string& plans = policy.plans_directory;
  expect(
      plans == normal_path(plans) && plans != k_surroundings.home && !is_within(plans, "/home/user/.claude"),
      "the plans directory is neither home nor another program's folder");
  expect(policy.plan_filename.ends_with(".md") && !contains(policy.plan_filename, "/"),
         "a plan's name is one Markdown file");
}

}  // namespace

void examine(std::string_view input) {
  const std::vector<PolicyFile> files = {{"user.yaml", "plans: {agents: [plan]}", true},
                                         {"project.yaml", std::string(input)}};
  try {
    expect_no_reach_outside(parse_policy(files, k_surroundings));
  } catch (const Error& error) {
    expect(error.code() == ErrorCode::invalid_policy, "a bad policy is reported as one");
    expect(std::string_view(error.what()).starts_with("project.yaml:"), "an error names the file");
  }
}

}  // namespace planguard::fuzz
