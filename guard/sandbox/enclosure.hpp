#pragma once

#include <memory>

#include "guard/sandbox/boundary.hpp"

namespace planguard {

/// What guards modes, owners, times and attributes, the best first. Landlock guards contents and names.
enum class MetadataGuard { mounts, supervisor, filter };

/// What the system gave of all that a boundary asked for.
struct Enclosure {
  /// If not, confining failed and the command was never run.
  bool complete = false;
  MetadataGuard guard = MetadataGuard::filter;
  bool layered = false;
  /// The errno with which the first layer's mount failed, or 0.
  int layer_error = 0;
  bool network_cut = false;
};

/// One that this process and all that it forks see alike.
std::shared_ptr<Enclosure> share_enclosure();

/// Confines this process and all that it starts, or throws. Needs Landlock. May return in a child process.
Enclosure enclose(const Boundary& boundary);

/// Confinement cannot be undone, so a child tries it.
Enclosure try_enclosing(const Boundary& boundary);

/// The folders within `top` that are writable mounts of their own, and that a layer on `top` leaves
/// read-only.
std::vector<std::string> volumes_within(const Boundary& boundary, const std::string& top);

/// For the command that this process is to become.
void set_variable(const std::string& name, const std::string& value);

/// 0 if the kernel has no Landlock.
int landlock_abi();

/// Replaces this process with a program from the PATH. Returns the errno if that fails.
int become(const std::vector<std::string>& words);

/// Whether `path` leads to the running binary.
bool is_own_binary(const std::string& path);

}  // namespace planguard
