#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// The absolute paths that a script's own words remove or move away, if it starts in `folder`. Patterns stay
/// as they are written, and a path that starts with a variable is left out.
std::vector<std::string> paths_removed_by(std::string_view script, std::string folder);

}  // namespace planguard
