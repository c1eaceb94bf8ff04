#pragma once

#include <string>

#include "guard/hosts/host.hpp"
#include "guard/hosts/shared/host_environment.hpp"
#include "guard/hosts/wiring/installer.hpp"

namespace planguard {

extern const Host k_copilot_host;

inline std::string copilot_user_folder() {
  return stated_folder("COPILOT_HOME", ".copilot");
}

const Installer& copilot_installer();

}  // namespace planguard
