#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "watch/store/database.hpp"

namespace planguard {

/// The files that the guard has let a session and its subagents write from the time `since` on: each once,
/// the earliest first, and relative to the project if they are in it.
std::vector<std::string> files_touched_since(Database& store, const std::string& session, int64_t since);

}  // namespace planguard
