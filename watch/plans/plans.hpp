#pragma once

#include <string>

#include "watch/project/project.hpp"
#include "watch/store/plans.hpp"
#include "watch/store/revisions.hpp"

namespace planguard {

/// A stored project, under the user's policy that its hook read, whatever this process's environment is.
Project load_known_project(Database& store, const std::string& root);

}  // namespace planguard
