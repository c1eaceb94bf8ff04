#pragma once

#include <string>

namespace planguard {

/// Identifies the program that started this one, looking past shells and launchers: the same text for a
/// host's hooks and its MCP servers, and another for each running copy of the host. Empty if the system does
/// not tell.
std::string host_process();

}  // namespace planguard
