#pragma once

#include "guard/hosts/host.hpp"

namespace planguard {

extern const Host k_copilot_host;

}  // namespace planguard
