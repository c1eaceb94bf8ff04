#pragma once

#include "guard/hosts/wiring/installer.hpp"

namespace planguard {

const Installer& copilot_installer();

}  // namespace planguard
