#pragma once

#include "guard/app/overview/overview.hpp"
#include "watch/json/json.hpp"

namespace planguard {

Json overview_json(const Overview& overview);

}  // namespace planguard
