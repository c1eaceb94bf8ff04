#pragma once

#include <functional>
#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"

namespace planguard {

/// Is asked about the real path of a file, or of a new and empty folder.
using MayCarry = std::function<bool(const std::string& path, bool is_folder)>;

/// The changes that were not made real.
struct LeftBehind {
  std::vector<std::string> refused;
  /// Someone else has changed the real file since the command began.
  std::vector<std::string> overtaken;
};

/// Makes real what a command that began at `start_ms` changed at or below `places`, as far as `may_carry`
/// agrees. Links are refused. Nothing is removed unless all else is carried, since a move is a removal and a
/// write.
LeftBehind carry_out_of_layer(const Layer& layer, const std::vector<std::string>& places, int64_t start_ms,
                              const MayCarry& may_carry);

/// Takes those places off the layer, so that later commands see the real files. No process may still have the
/// layer mounted.
void clear_from_layer(const Layer& layer, const std::vector<std::string>& places);

}  // namespace planguard
