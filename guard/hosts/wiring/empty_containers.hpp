#pragma once

#include <string>

#include "guard/hosts/wiring/changes.hpp"
#include "watch/json/json.hpp"

namespace planguard {

/// Unwiring drops what it leaves empty, which must not take a user's own `"hooks": {}` along. So this notes,
/// in planguard's state folder, each empty object or list of `before` that `after` fills, and puts back into
/// `after` each noted one that it has lost. Returns whether the file itself was once the user's `{}`.
bool keep_empty_containers(Changes& changes, const std::string& path, const Json& before, Json& after);

}  // namespace planguard
