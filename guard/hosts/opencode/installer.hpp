#pragma once

#include "guard/hosts/wiring/installer.hpp"

namespace planguard {

const Installer& opencode_installer();
const Installer& opencode_v1_installer();

}  // namespace planguard
