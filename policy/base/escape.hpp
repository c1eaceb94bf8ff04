#pragma once

#include <string>
#include <string_view>

// Users' text stays text wherever it goes. One function for each destination.
namespace planguard {

/// For one line of a terminal: control characters, line breaks and direction overrides appear as escapes.
std::string printable(std::string_view text);
/// As `printable`, but line breaks and tabs stay.
std::string printable_lines(std::string_view text);
/// Serialised JSON for a terminal: the same value, with what would steer the display as \u escapes.
std::string printable_json(std::string_view json);
/// For a model's context: one line that can neither open nor close a tag. `List<Item>` and `a < b` stay.
std::string inert(std::string_view text);
/// One word for a POSIX shell.
std::string shell_quoted(std::string_view word);

}  // namespace planguard
