#pragma once

#include <string_view>

namespace planguard {

/// By its file name: a file of guard/hosts/opencode/plugin/, config/policy.yaml or docs/troubleshooting.md.
std::string_view embedded_file(std::string_view name);

}  // namespace planguard
