#pragma once

#include "guard/hosts/host.hpp"

namespace planguard {

/// Has the host's row translate the payload, runs the one operation that it asks for, and has the row render
/// the answer.
HookReply dispatch(const Host& host, const Json& payload);

}  // namespace planguard
