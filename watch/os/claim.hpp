#pragma once

#include <cstdint>
#include <string>

#include "watch/os/file.hpp"

namespace planguard {

/// Locks `number` among all who name the same `path`, until the last copy of the descriptor is closed. Empty
/// if it is taken. On some systems several numbers share a lock.
Fd claim_number(const std::string& path, int64_t number);

}  // namespace planguard
