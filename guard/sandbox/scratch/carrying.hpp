#pragma once

#include <functional>
#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"

namespace planguard {

/// Is asked about the real path of a file, or of a new and empty folder.
using MayCarry = std::function<bool(const std::string& path, bool is_folder)>;

/// Makes real what a command changed at or below `places`, as far as `may_carry` agrees, and takes that off
/// the layer. Links stay there. Nothing is removed unless all else is carried, since a move is a removal and
/// a write. No process may still have the layer mounted.
void carry_out_of_layer(const Layer& layer, const std::vector<std::string>& places,
                        const MayCarry& may_carry);

}  // namespace planguard
