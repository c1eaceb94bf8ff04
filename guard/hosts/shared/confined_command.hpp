#pragma once

#include <string>
#include <string_view>
#include "guard/hosts/request.hpp"

namespace planguard {

/// `command`, rewritten to run confined, or else under `enforced_agent`'s path rules. One that already is
/// stays as it is. `program` is the shell's word for planguard, if not its path.
std::string confined_command(std::string_view command, const Caller& caller,
                             const std::string& enforced_agent = "", const std::string& program = "");

}  // namespace planguard
