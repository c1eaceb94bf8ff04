#pragma once

#include <string>

#include "guard/sandbox/scratch/sorting.hpp"

namespace planguard {

/// Asks git itself, which alone knows all its sources of patterns. Where git is absent or fails, nothing is
/// ignored; and `tracked` throws, unless there is no repository.
GitView git_view_of(const std::string& top);

/// "a" and "a/b" for "a/b/c".
std::vector<std::string> folders_above(const std::string& relative);

}  // namespace planguard
