#pragma once

#include <string>
#include <vector>

#include "guard/hosts/wiring/installer.hpp"
#include "policy/config/policy.hpp"

namespace planguard {

/// One sentence for each of the host's MCP servers: what a planning agent may call, or the line that would
/// permit it.
std::vector<std::string> mcp_advice(const Installer& installer, const Site& site, const Policy& policy);

}  // namespace planguard
