#pragma once

#include <string>

#include "guard/hosts/host.hpp"
#include "guard/hosts/shared/host_environment.hpp"
#include "guard/hosts/wiring/installer.hpp"
#include "policy/base/path.hpp"
#include "watch/os/environment.hpp"

// The OpenCode plugins speak the neutral protocol, and so does any host that has no adapter. docs/hook.md
// describes it.
namespace planguard {

extern const Host k_neutral_host;
extern const Host k_opencode_host;
extern const Host k_opencode_v1_host;

inline std::string opencode_user_folder() {
  return stated_folder("OPENCODE_CONFIG_DIR", join_path(config_home(), "opencode"));
}

const Installer& opencode_installer();
const Installer& opencode_v1_installer();

}  // namespace planguard
