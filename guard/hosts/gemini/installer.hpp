#pragma once

#include "guard/hosts/wiring/installer.hpp"

namespace planguard {

const Installer& gemini_installer();

}  // namespace planguard
