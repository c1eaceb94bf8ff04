#pragma once

#include <string_view>

namespace planguard {

/// Prints decoded Markdown for a person to read, in `width` columns. With `numbered`, each block starts with
/// the number of its line in the source.
void print_markdown(std::string_view markdown, size_t width, bool numbered);

}  // namespace planguard
