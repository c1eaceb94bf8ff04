#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// The files that a script seems to make for a trial: it gives them to `rm` or `mv`, and names them elsewhere
/// too. It goes by the bare words, and so sees into any wrapper but follows no `cd`: a path is taken to start
/// at `folder`. One that starts with a variable is left out.
std::vector<std::string> trial_files_of(std::string_view script, std::string_view folder);

}  // namespace planguard
