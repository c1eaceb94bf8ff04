#pragma once

#include "guard/app/overview/overview.hpp"
#include "watch/json/json.hpp"

namespace planguard {

Json overview_json(const Overview& overview);
/// With the sessions that are on it.
Json board_json(const Board& board);

}  // namespace planguard
