#pragma once

#include <string>
#include <string_view>

namespace planguard {

/// As `diff -u` would write it, or empty if the texts are the same.
std::string unified_diff(std::string_view before, std::string_view after, std::string_view before_label,
                         std::string_view after_label);

/// Coloured on a terminal.
void print_diff(std::string_view diff);

}  // namespace planguard
