#pragma once

#include "guard/hosts/host.hpp"

namespace planguard {

extern const Host k_codex_host;

}  // namespace planguard
