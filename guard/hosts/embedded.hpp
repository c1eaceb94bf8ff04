#pragma once

#include <string_view>

namespace planguard {

/// A file of guard/hosts/opencode/plugin/, or config/policy.yaml, by its file name.
std::string_view embedded_file(std::string_view name);

}  // namespace planguard
