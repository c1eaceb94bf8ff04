#pragma once

#include <map>
#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"

// Where build tools write outside a project.
namespace planguard {

using Variables = std::map<std::string, std::string>;

struct ToolCaches {
  /// Each exists, is free of links, and holds no other and nothing guarded.
  std::vector<std::string> to_layer;
  /// Logins within them. One that was refreshed on a layer would be lost.
  std::vector<std::string> logins;
  /// These point the tools at the temp folder for each cache that cannot have a layer, as on a fresh home.
  Variables redirected;
};

ToolCaches find_tool_caches(const Boundary& boundary, const std::string& top);

/// For a project that is read-only: points the common tools' caches and outputs at the temp folder.
Variables redirect_tools(const Boundary& boundary, const std::string& top);

/// With a layer or without: the same for tools that must write where no layer lies, in `.git` or among the
/// user's settings.
Variables redirect_settings(const Boundary& boundary, const std::string& top);

}  // namespace planguard
