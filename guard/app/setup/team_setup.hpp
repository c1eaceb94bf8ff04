#pragma once

#include "guard/hosts/wiring/installer.hpp"
#include "watch/project/project.hpp"

namespace planguard {

/// What the keys under `team` need of this clone: an identity, a key, a branch, and a place for records.
Findings examine_team(const Project& project);

}  // namespace planguard
