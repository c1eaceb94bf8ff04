#pragma once

#include <string>
#include <string_view>

namespace planguard {

/// The folder in `variable`, else `under_home`, which may be absolute as the result is. Hosts start a
/// relative value at their working directory.
std::string stated_folder(const std::string& variable, std::string_view under_home);

}  // namespace planguard
