#pragma once

#include <string>
#include <string_view>

namespace planguard {

struct AllowedTool {
  /// In the spelling that serves every host.
  std::string pattern;
  /// The user's policy.
  std::string file;
  /// False if it was listed already.
  bool added = false;
};

/// Adds a tool, or a pattern of tools, to `tools.read_only` in the user's policy. Its comments stay.
AllowedTool allow_tool(std::string_view name);

}  // namespace planguard
