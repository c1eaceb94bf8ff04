#include "guard/app/setup/workflows.hpp"

#include <algorithm>
#include <array>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/project/project.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_folder_layout = "  layout: folder\n";
constexpr std::array k_workflows{
    Workflow{"spec-kit", ".specify", "specs", k_folder_layout},
    Workflow{"OpenSpec", "openspec", "openspec/changes", k_folder_layout},
    Workflow{"Kiro", ".kiro/specs", ".kiro/specs", k_folder_layout},
    Workflow{"superpowers", "docs/superpowers", "docs/superpowers/plans",
             "  filename: \"{date}-{slug}.md\"\n  access: directory\nagents:\n  plan:\n    allow: "
             "[docs/superpowers/specs/]\n"}};

bool is_set_up_for_one(const std::string& root) {
  try {
    const Policy policy = load_project(root).policy;
    return std::ranges::any_of(k_workflows, [&](const Workflow& workflow) {
      return policy.plans_directory == join_path(root, workflow.plans_directory) &&
             (policy.plan_layout == PlanLayout::folder) == (workflow.more_policy == k_folder_layout);
    });
  } catch (const Error&) {
    return false;  // `doctor` says what is wrong with it.
  }
}

}  // namespace

std::string Workflow::policy() const {
  return fmt::format("plans:\n  directory: {}\n{}handoff:\n  require: approved\n  gate: planned\n",
                     plans_directory, more_policy);
}

std::vector<Workflow> workflows_to_set_up(const std::string& directory) {
  const std::string root = find_project_root(directory);
  std::vector<Workflow> found;
  std::ranges::copy_if(k_workflows, std::back_inserter(found), [&](const Workflow& workflow) {
    return is_directory(join_path(root, workflow.trace));
  });
  return found.empty() || is_set_up_for_one(root) ? std::vector<Workflow>() : found;
}

}  // namespace planguard
