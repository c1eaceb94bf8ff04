#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// Whether a script does nothing but read and run tools, as `cd app && npm ci && npm test | tail` does. A
/// file that comes and goes under it is then a tool's own. It is not so if the script removes a file itself,
/// or gives a tool code to run: in a word, or in a file of the `writable` places.
bool only_runs_tools(std::string_view script, const std::vector<std::string>& writable);

/// The programs that a script seems to start, but for those that only read.
std::vector<std::string> tools_in(std::string_view script);

}  // namespace planguard
