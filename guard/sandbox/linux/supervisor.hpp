#pragma once

#include "guard/sandbox/boundary.hpp"
#include "watch/os/file.hpp"

namespace planguard {

/// Returns in a child process. This one stays to answer the calls that `listener` holds, passes signals on,
/// and ends as the child does. It must be the parent, since many systems let only an ancestor read a
/// process's arguments.
void continue_under_supervision(Fd listener, const Boundary& boundary);

}  // namespace planguard
