#pragma once

#include "guard/sandbox/boundary.hpp"

namespace planguard {

/// Takes one call that `hold_file_calls` is holding. It goes on if its file is writable, and fails otherwise.
void answer_held_call(int listener, const Boundary& boundary);

}  // namespace planguard
