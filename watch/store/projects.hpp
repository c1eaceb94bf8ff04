#pragma once

#include <string>
#include <vector>

#include "watch/project/project.hpp"
#include "watch/store/database.hpp"

namespace planguard {

struct KnownProject {
  std::string root;
  /// As its host last saw it, which the watcher may be unable to work out: `${VAR}` is the host's.
  std::string plans_directory;
};

/// Makes the project known to the watcher. Costs no write if it is already.
void register_project(Database& store, const Project& project);
std::vector<KnownProject> known_projects(Database& store);

}  // namespace planguard
