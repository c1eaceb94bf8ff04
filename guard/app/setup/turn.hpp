#pragma once

#include "watch/os/environment.hpp"
#include "watch/os/open_file.hpp"

namespace planguard {

/// Projects share the user's settings, so one process at a time reads and rewrites them, for as long as it
/// keeps this.
inline Fd take_turn() {
  Fd home = open_to_read(home_directory());
  if (home) {
    lock_file(home);
  }
  return home;
}

}  // namespace planguard
