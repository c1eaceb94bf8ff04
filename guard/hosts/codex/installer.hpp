#pragma once

#include "guard/hosts/wiring/installer.hpp"

namespace planguard {

const Installer& codex_installer();

}  // namespace planguard
