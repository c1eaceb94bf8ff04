#pragma once

#include <string>

#include "guard/hosts/shared/stated_folder.hpp"
#include "policy/base/path.hpp"
#include "watch/os/environment.hpp"

// Where the host keeps the user's own settings. `init` writes there and `self_protect` guards there.
namespace planguard {

inline std::string opencode_user_folder() {
  return stated_folder("OPENCODE_CONFIG_DIR", join_path(config_home(), "opencode"));
}

}  // namespace planguard
