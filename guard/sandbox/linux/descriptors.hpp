#pragma once

#include <string>
#include <utility>

#include "guard/sandbox/boundary.hpp"
#include "watch/os/file.hpp"

namespace planguard {

/// Empty if it cannot be read.
std::string target_of_link(const std::string& link);

/// What an open descriptor stands for: an absolute path, a name such as "pipe:[7]", or empty if it is
/// unknown.
std::string path_of_descriptor(int descriptor);

/// The end for reading, then the one for writing.
std::pair<Fd, Fd> open_pipe();

/// For a process that stays beside a command: closes what came from the caller, but for `spared`, so that the
/// caller sees each stream end when the command closes it.
void let_go_of_inherited_descriptors(int spared = -1);

/// An inherited descriptor keeps the rights and the mount of its opening. So each one of a folder or a
/// guarded file is opened again for reading only, except the output streams, which the caller chose. Call it
/// after mounting.
void reopen_inherited_descriptors(const Boundary& boundary);

}  // namespace planguard
