#pragma once

#include <string>

namespace planguard {

/// A path as the user typed it, made absolute.
std::string typed_path(const std::string& path);

/// The bytes of a file that the user named; "-" is standard input. Never waits on a FIFO that has no writer.
std::string read_input(const std::string& file, size_t limit);

}  // namespace planguard
