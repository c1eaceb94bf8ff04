#pragma once

#include <string_view>

namespace planguard {

/// A file of guard/plugins/, or config/policy.yaml, by its file name.
std::string_view embedded_file(std::string_view name);

}  // namespace planguard
