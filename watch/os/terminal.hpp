#pragma once

#include <optional>
#include <string>

// The person who runs this process.
namespace planguard {

constexpr int k_standard_input = 0;
constexpr int k_standard_output = 1;
constexpr int k_standard_error = 2;

enum class Stream { input, output, error };

bool is_terminal(Stream stream);
/// Of standard output. Nothing unless that is a terminal that knows its size.
std::optional<size_t> terminal_columns();

/// The login name that the environment gives, else the user's number.
std::string user_name();

}  // namespace planguard
