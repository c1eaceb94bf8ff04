#pragma once

#include "guard/hosts/host.hpp"

namespace planguard {

extern const Host k_gemini_host;

}  // namespace planguard
