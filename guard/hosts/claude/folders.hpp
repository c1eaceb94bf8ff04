#pragma once

#include <string>

#include "guard/hosts/shared/stated_folder.hpp"
#include "policy/base/path.hpp"

// Where the host keeps the user's own settings. `init` writes there and `self_protect` guards there.
namespace planguard {

inline std::string claude_user_folder() {
  return stated_folder("CLAUDE_CONFIG_DIR", ".claude");
}

/// Where `claude mcp add` keeps personal servers, those of single projects too.
inline std::string claude_state_file() {
  return join_path(stated_folder("CLAUDE_CONFIG_DIR", "."), ".claude.json");
}

}  // namespace planguard
