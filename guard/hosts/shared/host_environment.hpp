#pragma once

#include <string>
#include <string_view>

namespace planguard {

/// The folder in `variable`, else `under_home`, which may be absolute as the result is. Hosts start a
/// relative value at their working directory.
std::string stated_folder(const std::string& variable, std::string_view under_home);

/// Identifies the program that started this one, looking past shells and launchers: the same text for a
/// host's hooks and its MCP servers, and another for each running copy of the host. Empty if the system does
/// not tell.
std::string host_process();

}  // namespace planguard
