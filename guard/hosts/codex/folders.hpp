#pragma once

#include <string>

#include "guard/hosts/shared/stated_folder.hpp"

// Where the host keeps the user's own settings. `init` writes there and `self_protect` guards there.
namespace planguard {

inline std::string codex_user_folder() {
  return stated_folder("CODEX_HOME", ".codex");
}

}  // namespace planguard
