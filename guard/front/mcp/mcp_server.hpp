#pragma once

#include "guard/hosts/request.hpp"

namespace planguard {

/// Serves the tools over the Model Context Protocol on standard input and output, until the input ends.
/// `stated` is the caller of each call that its host's hook has not announced; its session may be empty.
void serve_mcp(const Caller& stated);

}  // namespace planguard
