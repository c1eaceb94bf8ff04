#pragma once

#include <string>
#include <vector>

#include "guard/sandbox/enclosure.hpp"

namespace planguard {

/// From this ABI on, Landlock also stops truncation.
constexpr int k_abi_with_truncation = 3;

/// From now on this process and its descendants can write, make, remove and rename only within `writable`,
/// the terminal, the harmless devices and their output streams. Needs no_new_privs.
void restrict_writes_to(const std::vector<std::string>& writable);

}  // namespace planguard
