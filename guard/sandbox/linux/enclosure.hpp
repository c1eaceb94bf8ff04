#pragma once

#include "guard/sandbox/boundary.hpp"

namespace planguard {

/// What guards modes, owners, times and attributes, the best first. Landlock guards contents and names.
enum class MetadataGuard { mounts, supervisor, filter };

/// Confines this process and all that it starts, or throws. Needs Landlock. May return in a child process.
MetadataGuard enclose(const Boundary& boundary);

}  // namespace planguard
