#pragma once

#include <string>

#include "guard/front/cli/command.hpp"

// The man page and the completions, made from the table that the program itself parses by.
namespace planguard {

inline bool is_option(const Parameter& parameter) {
  return parameter.name.starts_with("--");
}

/// Each command has all of its options, the common ones included. The first is the program itself, with no
/// name.
std::string man_page(const Commands& commands);
std::string bash_completion(const Commands& commands);
std::string zsh_completion(const Commands& commands);
std::string fish_completion(const Commands& commands);

}  // namespace planguard
