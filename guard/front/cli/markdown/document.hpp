#pragma once

#include <string_view>

namespace planguard {

/// Prints decoded Markdown for a person to read. With `numbered`, each block starts with
/// the number of its line in the source.
void print_markdown(std::string_view markdown, bool numbered);

}  // namespace planguard
