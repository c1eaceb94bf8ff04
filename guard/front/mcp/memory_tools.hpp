#pragma once

#include "guard/app/memory/memory.hpp"
#include "guard/front/mcp/tool.hpp"

namespace planguard {

/// As the calling agent may use it.
Memory memory_of(ToolContext& context);

}  // namespace planguard
