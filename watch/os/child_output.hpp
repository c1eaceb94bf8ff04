#pragma once

#include <chrono>
#include <string>

#include "watch/os/command.hpp"
#include "watch/os/file.hpp"

// Listening to a program that goes on running.
namespace planguard {

/// As `start_detached`, but returns the reading end of a pipe from both its outputs.
Fd start_with_output(const Launch& launch);

/// Without its line break. It is cut short if the output ends, or once `patience` has passed.
std::string read_first_line(const Fd& output, std::chrono::milliseconds patience);

}  // namespace planguard
