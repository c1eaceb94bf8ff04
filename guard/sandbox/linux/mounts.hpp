#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/sandbox/enclosure.hpp"

namespace planguard {

/// Leaves only the boundary's writable places and layers open to change, in this process's own table of
/// mounts. That covers modes, owners, times and attributes, which Landlock does not. Returns the places that
/// got their layer, or nothing if the system refuses.
std::optional<std::vector<std::string>> mount_read_only(const Boundary& boundary, Enclosure& enclosure);

/// Gives up, for good, each privilege by which root could undo or go around the confinement.
void drop_privileges();

}  // namespace planguard
