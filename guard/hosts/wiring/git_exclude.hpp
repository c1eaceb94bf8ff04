#pragma once

#include <string>

#include "guard/hosts/wiring/changes.hpp"

// A file that names this machine's binary would block a teammate, so it stays out of commits. The
// repository's own exclude file does that without touching anything that is shared. Outside a repository
// these do nothing.
namespace planguard {

void exclude_from_git(Changes& changes, const std::string& path);
/// Takes out only what `exclude_from_git` added.
void stop_excluding_from_git(Changes& changes, const std::string& path);

}  // namespace planguard
