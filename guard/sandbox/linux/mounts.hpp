#pragma once

#include <string>
#include <vector>

namespace planguard {

/// Moves this process to a view of the file system in which only `writable` can be changed. That covers
/// modes, owners, times and attributes, which Landlock does not. False where the system gives no mount
/// namespace.
bool mount_read_only(const std::vector<std::string>& writable);

/// Gives up, for good, each privilege by which root could undo or go around the confinement.
void drop_privileges();

}  // namespace planguard
