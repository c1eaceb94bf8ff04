#pragma once

#include <string>
#include <vector>

#include "watch/store/verdict_log.hpp"

namespace planguard {

struct TouchedFiles {
  /// Each once, the earliest first, and relative to the project if they are in it.
  std::vector<std::string> files;
  VerdictPosition end;
};

/// The files that the guard has let a session and its subagents write since `start`.
TouchedFiles files_touched_since(Database& store, const std::string& session, const VerdictPosition& start);

}  // namespace planguard
