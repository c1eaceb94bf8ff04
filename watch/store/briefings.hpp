#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "watch/store/database.hpp"

// A session's briefing must stay the same from request to request, or providers' prompt caches miss. Sessions
// share a text that is the same, and one that has gone is simply composed again.
namespace planguard {

/// Returns its id, which is never 0, and drops those that were last kept over a day ago.
int64_t keep_briefing(Database& store, const std::string& text);

std::optional<std::string> find_briefing(Database& store, int64_t id);

}  // namespace planguard
