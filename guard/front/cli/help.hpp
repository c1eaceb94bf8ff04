#pragma once

#include "guard/front/cli/command.hpp"

namespace planguard {

/// The commands directly in a group. The empty name is the top level.
std::vector<const Command*> members_of(const Commands& commands, std::string_view group);
/// "get" for "plans get".
std::string last_word(const Command& command);

/// For one command or group, or for the whole program if `command` is null.
std::string help_text(const Commands& commands, const Command* command);

}  // namespace planguard
