#pragma once

#include <optional>

#include "guard/sandbox/boundary.hpp"

namespace planguard {

/// What guards modes, owners, times and attributes, the best first. Landlock guards contents and names.
enum class MetadataGuard { mounts, supervisor, filter };

/// Confines this process and all that it starts, or throws. Needs Landlock. May return in a child process.
MetadataGuard enclose(const Boundary& boundary);

/// Confinement cannot be undone, so a child tries it. Nothing if it fails.
std::optional<MetadataGuard> try_enclosing(const Boundary& boundary);

/// 0 if the kernel has no Landlock.
int landlock_abi();

/// Replaces this process with a program from the PATH. Returns the errno if that fails.
int become(const std::vector<std::string>& words);

/// Whether `path` leads to the running binary.
bool is_own_binary(const std::string& path);

}  // namespace planguard
