#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "guard/hosts/request.hpp"
#include "watch/json/json.hpp"

namespace planguard {

/// The caller that `announce_tool_call` named for this very call, once. Nothing if there is none. Throws if
/// two sessions could have made it.
std::optional<Caller> redeem_ticket(const std::string& host, std::string_view name, const Json& input,
                                    const std::string& call_id);

}  // namespace planguard
