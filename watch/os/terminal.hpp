#pragma once

#include <optional>
#include <string>

// The person who runs this process.
namespace planguard {

enum class Stream { input, output, error };

bool is_terminal(Stream stream);
/// Of standard output. Nothing unless that is a terminal that knows its size.
std::optional<size_t> terminal_columns();

/// Lends a shell command the terminal until it ends. Returns whether it succeeded.
bool run_in_foreground(const std::string& script);

/// The login name that the environment gives, else the user's number.
std::string user_name();

}  // namespace planguard
