#pragma once

#include <string>

#include "guard/hosts/host.hpp"
#include "guard/hosts/shared/host_environment.hpp"
#include "guard/hosts/wiring/installer.hpp"

namespace planguard {

extern const Host k_codex_host;

inline std::string codex_user_folder() {
  return stated_folder("CODEX_HOME", ".codex");
}

const Installer& codex_installer();

}  // namespace planguard
