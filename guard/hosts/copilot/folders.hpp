#pragma once

#include <string>

#include "guard/hosts/shared/stated_folder.hpp"

// Where the host keeps the user's own settings. `init` writes there and `self_protect` guards there.
namespace planguard {

inline std::string copilot_user_folder() {
  return stated_folder("COPILOT_HOME", ".copilot");
}

}  // namespace planguard
