#include "watch/daemon/coverage.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/record.hpp"
#include "watch/store/projects.hpp"

namespace planguard {

bool Coverage::covers(std::string_view path) const {
  return is_in_a_directory(path) ||
         std::ranges::binary_search(stray_hashes, std::hash<std::string_view>()(path));
}

bool Coverage::is_in_a_directory(std::string_view path) const {
  return is_plan_file_name(file_name_of(path)) && holds_plans(parent_of(path));
}

bool Coverage::holds_plans(std::string_view folder) const {
  if (directories.contains(folder)) {
    return true;
  }
  while (folder != "/" && !file_name_of(folder).starts_with('.')) {
    folder = parent_of(folder);
    if (const auto found = directories.find(folder); found != directories.end() && found->second) {
      return true;
    }
  }
  return false;
}

void visit_strays(Database& store, const Coverage& coverage,
                  const std::function<void(std::string&&)>& visit) {
  for (Rows rows = store.query("SELECT plan_path FROM sessions WHERE plan_path != ''"); rows.next();) {
    if (std::string path = rows.text(0); !coverage.is_in_a_directory(path)) {
      visit(std::move(path));
    }
  }
}

void Surveyor::read_policy(Database& store, const std::string& root, ProjectPlaces& places) {
  places.policy_files = {user_policy_path(), join_path(root, k_project_policy_name)};
  if (!is_directory(root)) {
    return;
  }
  std::optional<Project> project;
  try {
    for (const std::string& file : PathSet(places.policy_files)) {
      places.policy_files.insert(real_path(file));
    }
    project = load_project(root);
  } catch (const Error& error) {
    if (std::exchange(places.problem, error.what()) != error.what()) {
      m_log.warn(fmt::format("keeping the last known plans directory of {}: {}", root, error.what()));
    }
    return;
  }
  places.problem.clear();
  places.directory = project->policy.plans_directory;
  places.nested = project->policy.plan_access == PlanAccess::directory;
  if (root == m_own_root && (!m_registered || places.stored_directory.empty())) {
    register_project(store, *project);
    m_registered = true;
    places.stored_directory = places.directory;
  }
}

Coverage Surveyor::survey(Database& store, bool reread_policies) {
  std::map<std::string, std::string> stored;
  if (m_own_root) {
    stored[*m_own_root] = "";
  }
  for (KnownProject& project : known_projects(store)) {
    stored[project.root] = std::move(project.plans_directory);
  }

  Coverage coverage;
  for (const auto& [root, stored_directory] : stored) {
    ProjectPlaces& places = m_projects[root];
    if (std::exchange(places.stored_directory, stored_directory) != stored_directory || reread_policies) {
      read_policy(store, root, places);
    }
    for (const std::string& directory : {places.stored_directory, places.directory}) {
      if (!directory.empty()) {
        coverage.directories[directory] |= places.nested;
      }
    }
    coverage.policy_files.insert(places.policy_files.begin(), places.policy_files.end());
  }
  visit_strays(store, coverage, [&](const std::string& path) {
    coverage.stray_folders.emplace(parent_of(path));
    coverage.stray_hashes.push_back(std::hash<std::string_view>()(path));
  });
  std::ranges::sort(coverage.stray_hashes);
  return coverage;
}

}  // namespace planguard
