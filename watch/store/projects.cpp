#include "watch/store/projects.hpp"

namespace planguard {

void register_project(Database& store, const Project& project) {
  const std::string& directory = project.policy.plans_directory;
  if (store.number("SELECT 1 FROM projects WHERE root = ? AND plans_directory = ?", project.root,
                   directory) == 0) {
    store.run("INSERT OR REPLACE INTO projects VALUES (?, ?)", project.root, directory);
  }
}

std::vector<KnownProject> known_projects(Database& store) {
  std::vector<KnownProject> projects;
  for (Rows rows = store.query("SELECT root, plans_directory FROM projects"); rows.next();) {
    projects.push_back({rows.text(0), rows.text(1)});
  }
  return projects;
}

}  // namespace planguard
