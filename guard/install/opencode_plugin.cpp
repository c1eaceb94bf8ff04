#include "guard/install/opencode_plugin.hpp"

#include "guard/embedded.hpp"
#include "policy/text/text.hpp"
#include "watch/json/json.hpp"

namespace planguard {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PluginSettings, id, file, binary, shell, hosts)

namespace {

constexpr std::string_view k_settings_start = "const INSTALLED = ";

}  // namespace

std::string plugin_text(const PluginSettings& settings) {
  std::string text = "// Written by `planguard init` for this machine. Do not edit or commit it.\n";
  std::set<std::string_view> imports;
  for (const char* module : {"opencode-bridge.js", "opencode-v2.js", "opencode-v1.js", "opencode.js"}) {
    text += '\n';
    for (std::string_view line : split_lines(embedded_file(module))) {
      if (line.starts_with("import ") && (contains(line, "from \"./") || !imports.insert(line).second)) {
        continue;
      }
      // OpenCode takes every export for a plugin.
      if (line.starts_with("export ") && !line.starts_with("export default")) {
        line.remove_prefix(line.find(' ') + 1);
      }
      text += line.starts_with(k_settings_start)
                  ? concat(k_settings_start, json_text(nlohmann::json(settings)), ";\n")
                  : concat(line, '\n');
    }
  }
  return text;
}

std::optional<PluginSettings> plugin_settings(std::string_view text) {
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with(k_settings_start) && line.ends_with(';')) {
      try {
        return nlohmann::json::parse(line.begin() + k_settings_start.size(), line.end() - 1);
      } catch (const nlohmann::json::exception&) {
        break;
      }
    }
  }
  return std::nullopt;
}

}  // namespace planguard
