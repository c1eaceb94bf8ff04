#pragma once

#include "guard/hosts/request.hpp"
#include "watch/json/json.hpp"

namespace planguard {

/// What the plugins put in front of the names of planguard's own tools.
constexpr std::string_view k_opencode_tool_prefix = "planguard_";

/// A tool call as OpenCode names and spells it. `host` is "opencode", "opencode-v1", or empty for any other
/// host.
ToolCall read_opencode_call(std::string_view host, const std::string& tool, const Json& input);

}  // namespace planguard
