#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace planguard {

/// What `init` fills into the plugin: `INSTALLED` in guard/hosts/opencode/plugin/opencode-bridge.js.
struct PluginSettings {
  std::string id;
  /// The plugin's own path.
  std::string file;
  std::string binary;
  std::string shell;
  /// The versions of OpenCode that it is wired for. Both read the same folder, so they share the file.
  std::set<std::string> hosts;
};

/// The embedded modules, joined into the one file that OpenCode loads.
std::string plugin_text(const PluginSettings& settings);

/// Whether `text` is the plugin as this release or an earlier one wrote it. The protocol still serves those.
bool is_intact_plugin(std::string_view text, const PluginSettings& settings);

/// Nothing if `text` is not a plugin that `init` wrote, or is damaged in that place.
std::optional<PluginSettings> plugin_settings(std::string_view text);

}  // namespace planguard
