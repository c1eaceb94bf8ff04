#include "guard/app/shell/terms.hpp"

#include <algorithm>

#include "guard/app/judge/protected_files.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/rules/plan_places.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/file_info.hpp"
#include "watch/os/links.hpp"
#include "watch/project/project.hpp"
#include "watch/project/worktree.hpp"

namespace planguard {
namespace {

/// As `mktemp -d` makes one. A clone or a copy there is the agent's scratch work, and no project of the
/// user's.
bool is_in_scratch_folder(const std::string& path, const std::string& own_project) {
  const std::string temp = real_path(join_path("/", environment_variable("TMPDIR").value_or("/tmp")));
  if (path == temp || !is_within(path, temp)) {
    return is_in_private_temp(path);
  }
  const std::string folder = join_path(temp, split(path_below(path, temp), '/').front());
  const std::optional<FileInfo> info = file_info(folder);
  return is_in_private_temp(path) || (info && (info->mode & 077) == 0 && !is_within(own_project, folder));
}

/// The owner's project first.
std::vector<std::string> roots_to_guard(const ShellOwner& owner) {
  std::vector<std::string> roots;
  if (!owner.mode.root.empty()) {
    roots.push_back(owner.mode.root);
  } else if (owner.folder.starts_with('/')) {
    roots.push_back(find_project_root(owner.folder));
  }
  const std::string here = find_project_root(working_directory());
  const auto is_marked = [&] {
    return path_exists(join_path(here, k_project_policy_name)) || worktree_at(here);
  };
  if (roots.empty() || (here != roots.front() && is_marked() && !is_in_scratch_folder(here, roots.front()))) {
    roots.push_back(here);
  }
  return roots;
}

void guard_folder(Survey& survey, const std::string& folder) {
  if (std::ranges::count(survey.projects, folder) == 0) {
    survey.projects.push_back(folder);
    survey.sealed.push_back(join_path(folder, k_project_policy_name));
  }
}

void guard_repository(Survey& survey, const std::string& root) {
  guard_folder(survey, root);
  const std::optional<Worktree> own = worktree_of(root);
  if (!own) {
    return;
  }
  for (const Worktree& worktree : worktrees_of(*own)) {
    guard_folder(survey, worktree.top);
  }
  if (std::ranges::none_of(survey.projects,
                           [&](const auto& top) { return is_within(own->common_dir, top); })) {
    survey.projects.push_back(own->common_dir);
  }
}

void list_entries(Survey& survey, const Project& project) {
  if (project.policy.shell_writable.empty()) {
    return;
  }
  // Only an entry could open what loads planguard, so no other command pays for looking that up.
  std::ranges::copy(ProtectedFiles(project, "").listed(), std::back_inserter(survey.sealed));
  if (const std::string file = project.policy.origin_of("shell.writable").file;
      file_name_of(file) == k_project_policy_name) {
    survey.entries_within = parent_of(file);
  }
  survey.entries = project.policy.shell_writable;
}

/// Returns the owner's project, whose policy counts. What it added before it threw still counts.
Project survey_projects(Survey& survey, const ShellOwner& owner) {
  survey.home = home_directory();
  survey.sealed.insert(survey.sealed.end(), {user_policy_path(), data_directory(), state_directory()});
  const std::vector<std::string> roots = roots_to_guard(owner);
  for (const std::string& root : roots) {
    guard_repository(survey, root);
  }
  std::vector<Project> projects;
  for (const std::string& root : roots) {
    const Project& project = projects.emplace_back(load_project(root));
    survey.sealed.push_back(project.policy.plans_directory);
    for (const PolicyFile& file : project.files) {
      survey.sealed.push_back(file.name);
    }
  }
  list_entries(survey, projects.front());
  return std::move(projects.front());
}

/// The session may have moved to another worktree of its repository.
std::string top_in_use(const Project& project) {
  const std::optional<Worktree> own = worktree_of(project.root);
  if (!own) {
    return project.root;
  }
  for (auto here = worktree_of(working_directory()); here;
       here = here->top == "/" ? std::nullopt : worktree_of(parent_of(here->top))) {
    if (here->common_dir == own->common_dir) {
      return here->top;
    }
  }
  return own->top;
}

/// With `.git` on a layer, `git commit && git push` would push.
std::vector<std::string> places_off_the_layer(const Project& project, const std::string& top) {
  std::vector<std::string> places = ProtectedFiles(project, "").listed();
  for (const std::string& file : std::vector(places)) {
    if (top != project.root && is_within(file, project.root)) {
      places.push_back(join_path(top, path_below(file, project.root)));
    }
  }
  places.push_back(join_path(top, ".git"));
  if (const auto inner = worktree_of(working_directory())) {
    places.push_back(join_path(inner->top, ".git"));
  }
  if (const auto own = worktree_at(top)) {
    places.push_back(own->common_dir);
    std::ranges::transform(worktrees_of(*own), std::back_inserter(places), &Worktree::top);
  }
  return places;
}

}  // namespace

ShellTerms shell_terms(const ShellOwner& owner, bool for_planner) {
  Survey survey;
  if (!owner.mode.root.empty()) {
    guard_folder(survey, owner.mode.root);
  }
  if (!owner.mode.plan_file.empty()) {
    survey.sealed.push_back(owner.mode.plan_file);
  }
  ShellTerms terms;
  std::string problem = owner.doubt;
  std::vector<std::string> unlayered;
  bool cuts_network = for_planner;
  try {
    const Project project = survey_projects(survey, owner);
    terms.confine = project.policy.shell_confine;
    terms.knows_policy = true;
    terms.enforce = project.policy.shell_enforce;
    cuts_network = !project.policy.shell_network;
    if (for_planner && problem.empty()) {
      terms.top = top_in_use(project);
      terms.scratch = project.policy.shell_scratch;
      unlayered = places_off_the_layer(project, terms.top);
      if (project.policy.plan_layout == PlanLayout::folder &&
          !is_within(terms.top, project.policy.plans_directory)) {
        terms.plan_places = {project.policy.plans_directory, folder_pointer_of(project.policy)};
        std::erase(terms.plan_places, "");
      }
    }
  } catch (const Error& error) {
    problem = error.what();
  }
  // Without the store, the session's project and plan could be anywhere too.
  survey.knows_policy = problem.empty();
  if (!problem.empty()) {
    survey.entries.clear();
    terms.scratch = false;
  }
  terms.boundary = draw_boundary(survey);
  terms.boundary.unlayered = std::move(unlayered);
  terms.boundary.cuts_network = cuts_network;
  if (!problem.empty()) {
    terms.boundary.warnings.push_back("only a private temp folder is writable, because of this: " + problem);
  }
  return terms;
}

}  // namespace planguard
