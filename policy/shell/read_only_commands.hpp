#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "policy/shell/words.hpp"

namespace planguard {

/// For a planning agent whose shell cannot be confined: why `script` is not plainly read-only, as a clause
/// such as "`python3` is not on the list", or nothing if it is. The clause is shown to the agent and never
/// stored.
std::optional<std::string> objection_to_script(std::string_view script);

bool is_read_only(const SimpleCommand& command);

/// The permitted commands, for messages: "cat, git log, ...".
std::string read_only_command_summary();

}  // namespace planguard
