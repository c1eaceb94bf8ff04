#pragma once

#include <string>
#include <string_view>
#include <vector>

// Matching as gitignore does it, in time proportional to the pattern's length times the text's.
namespace planguard {

/// Whether `name` matches `pattern`, with `*`, `?`, `[a-z]` and `\`.
bool name_matches(std::string_view pattern, std::string_view name);

/// Whether a relative path, or a folder above it, matches `segments`, of which "**" spans folders.
bool segments_match(const std::vector<std::string>& segments, std::string_view path);

/// The length of the one-character item that starts `pattern`: a letter, an escape or a set. 0 if it is
/// unfinished.
size_t item_length(std::string_view pattern);

}  // namespace planguard
