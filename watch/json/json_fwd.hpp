#pragma once

#include <nlohmann/json_fwd.hpp>

namespace planguard {

/// Keeps the order of its keys. Headers include this file; watch/json/json.hpp is slow to compile.
using Json = nlohmann::ordered_json;

}  // namespace planguard
