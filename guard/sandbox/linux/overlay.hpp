#pragma once

#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"
#include "watch/os/file.hpp"

namespace planguard {

/// Lays the layer over its place, in this process's own table of mounts. Returns the errno, or 0.
int mount_layer(const Layer& layer);

/// A layer would hide each of these that lies within its place.
std::vector<std::string> mount_points();

}  // namespace planguard
