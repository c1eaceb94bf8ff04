#pragma once

#include "guard/install/installer.hpp"

namespace planguard {

const Installer& opencode_installer();
const Installer& opencode_v1_installer();

}  // namespace planguard
