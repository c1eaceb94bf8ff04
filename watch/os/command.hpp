#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "policy/base/limits.hpp"

// Running other programs. Each function throws if the program cannot be started: `not_found` if it is absent.
namespace planguard {

/// A program to start. It shares no descriptor or signal setting with this process, beyond those given.
struct Launch {
  /// The program is looked for on this process's PATH. No shell takes part.
  std::vector<std::string> argv;
  /// Empty for this process's own.
  std::string directory;
  /// Changes to the environment. A variable with no value is removed.
  std::map<std::string, std::optional<std::string>> environment;
  /// If not, `environment` is all that it gets.
  bool inherits_environment = true;
};

struct ExitStatus {
  /// As a shell reports it: 128 plus the number, if a signal ended it.
  int code = 0;
  int signal = 0;
};

struct Capture {
  std::string input;
  std::chrono::milliseconds timeout = std::chrono::minutes(1);
  /// For each of the two outputs. Past it, the program is killed and `limit` is thrown.
  size_t limit = 64 * k_mebibyte;
};

struct Captured {
  /// As `ExitStatus::code`.
  int status = 0;
  std::string out;
  std::string err;
  /// Then it was killed, with its process group.
  bool timed_out = false;
};

/// Runs it to its end, away from the terminal.
Captured run_and_capture(const Launch& launch, const Capture& capture = {});
/// Runs it to its end on this process's terminal, as for an editor. Ctrl-C meanwhile reaches only the
/// program.
ExitStatus run_on_terminal(const Launch& launch);
/// Starts it in a session of its own, on /dev/null, and returns its pid. It outlives this process.
int start_detached(const Launch& launch);

}  // namespace planguard
