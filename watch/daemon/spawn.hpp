#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace planguard {

struct Launch {
  /// The program is looked for on PATH. No shell takes part.
  std::vector<std::string> argv;
  std::string directory;
  /// Standard input, and both outputs. Negative means /dev/null.
  int input = -1;
  int output = -1;
  /// The process group to join, or 0 for a session of its own.
  pid_t group = 0;
};

/// Starts a program that shares no other descriptor, signal setting or agent identity with this process.
/// Throws if it cannot be started.
pid_t spawn(const Launch& launch);

}  // namespace planguard
