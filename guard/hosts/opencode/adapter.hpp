#pragma once

#include "guard/hosts/host.hpp"

// The OpenCode plugins speak the neutral protocol, and so does any host that has no adapter. docs/hook.md
// describes it.
namespace planguard {

extern const Host k_neutral_host;
extern const Host k_opencode_host;
extern const Host k_opencode_v1_host;

}  // namespace planguard
