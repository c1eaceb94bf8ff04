#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// The two texts that git's conflict markers stand for, or only `text` if it has none. Throws, naming the
/// line of the file `name`, if the markers do not pair up.
std::vector<std::string> sides_of_conflict(std::string_view text, std::string_view name);

}  // namespace planguard
