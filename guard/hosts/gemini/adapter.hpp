#pragma once

#include <string>

#include "guard/hosts/host.hpp"
#include "guard/hosts/shared/host_environment.hpp"
#include "guard/hosts/wiring/installer.hpp"
#include "policy/base/path.hpp"

namespace planguard {

extern const Host k_gemini_host;

inline std::string gemini_user_folder() {
  return join_path(stated_folder("GEMINI_CLI_HOME", "."), ".gemini");
}

const Installer& gemini_installer();

}  // namespace planguard
