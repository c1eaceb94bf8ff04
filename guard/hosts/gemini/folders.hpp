#pragma once

#include <string>

#include "guard/hosts/shared/stated_folder.hpp"
#include "policy/base/path.hpp"

// Where the host keeps the user's own settings. `init` writes there and `self_protect` guards there.
namespace planguard {

inline std::string gemini_user_folder() {
  return join_path(stated_folder("GEMINI_CLI_HOME", "."), ".gemini");
}

}  // namespace planguard
