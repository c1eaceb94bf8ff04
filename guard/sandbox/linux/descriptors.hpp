#pragma once

#include <string>

#include "guard/sandbox/boundary.hpp"

namespace planguard {

/// What an open descriptor stands for: an absolute path, a name such as "pipe:[7]", or empty if it is
/// unknown.
std::string path_of_descriptor(int descriptor);

/// An inherited descriptor keeps the rights and the mount of its opening. So each one of a folder or a
/// guarded file is opened again for reading only, except the output streams, which the caller chose. Call it
/// after mounting.
void reopen_inherited_descriptors(const Boundary& boundary);

}  // namespace planguard
