#pragma once

#include <string>
#include <string_view>

#include "guard/hosts/opencode/plugin.hpp"
#include "guard/hosts/wiring/installer.hpp"

namespace planguard {

/// Has Plan write a source file: by the call that the plugin makes and, where Node.js or Bun is at hand,
/// through the plugin itself, whose intact text is `text`. `cure` ends each problem.
Findings probe_plugin(std::string_view host, const PluginSettings& settings, const std::string& text,
                      const std::string& cure);

}  // namespace planguard
