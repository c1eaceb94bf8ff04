#pragma once

#include "guard/front/cli/command.hpp"

namespace planguard {

struct Invocation {
  /// Null if `help` is all that was asked for.
  const Command* command = nullptr;
  Arguments arguments;
  std::string help;
};

/// Throws `invalid_argument`, with the nearest valid spelling.
Invocation parse_command_line(const Commands& commands, const std::vector<std::string>& words);

/// The same for the words that follow a command which is known already.
Arguments parse_parameters(const Command& command, const std::vector<std::string>& words);

}  // namespace planguard
