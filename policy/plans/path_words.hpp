#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/plans/mentions.hpp"

// Whether one word of a plan names a file.
namespace planguard {

/// A word without the punctuation, emphasis and ":12-30" around it. In code, stars and underscores are its
/// own.
std::string_view bare_word(std::string_view word, bool is_code);

/// What a bare word names in the project at `root`: nothing, one path, or several for "src/{a,b}.c".
std::vector<Mention> paths_in_word(std::string_view word, std::string_view root, bool is_code);

/// Whether a bare word may be a file's name without its ending: "README", "NavBar", or any name in code.
bool could_be_stem(std::string_view word, bool is_code);
/// For a word in code. `UserStore` of `UserStore.save()`, since many languages name a file after what it
/// holds. Empty unless that is several words in one, which is seldom a file's name by chance.
std::string_view compound_name_in(std::string_view word);

}  // namespace planguard
