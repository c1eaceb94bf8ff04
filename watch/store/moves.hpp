#pragma once

#include <string>

#include "watch/store/database.hpp"

namespace planguard {

struct FolderMove {
  std::string from;
  std::string to;
};

/// Rewrites every stored path in a folder that has moved, and keeps its project roots as former ones. Call it
/// under the write lock.
void move_stored_paths(Database& store, const FolderMove& move);

}  // namespace planguard
