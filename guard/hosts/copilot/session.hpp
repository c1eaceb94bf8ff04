#pragma once

#include "guard/hosts/request.hpp"
#include "watch/json/json.hpp"

namespace planguard {

/// Adds a main thread's mode, prompt, plan file and approval to a request that has its memory. No payload
/// shows the mode but a prompt's, so the rest comes from the session's folder.
void follow_copilot_session(const Json& payload, HookRequest& request);

}  // namespace planguard
