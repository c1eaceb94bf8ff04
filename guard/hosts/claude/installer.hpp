#pragma once

#include "guard/hosts/wiring/installer.hpp"

namespace planguard {

const Installer& claude_installer();

}  // namespace planguard
