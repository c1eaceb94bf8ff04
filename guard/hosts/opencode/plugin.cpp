#include "guard/hosts/opencode/plugin.hpp"

#include "guard/hosts/embedded.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"

namespace planguard {

namespace {

constexpr std::string_view k_settings_start = "const INSTALLED = ";

/// The fingerprint of that plugin without its settings.
constexpr std::string_view k_first_release = "59a4776f57253bef";

Json settings_json(const PluginSettings& settings) {
  return {{"binary", settings.binary},
          {"file", settings.file},
          {"hosts", std::vector(settings.hosts.begin(), settings.hosts.end())},
          {"id", settings.id},
          {"shell", settings.shell}};
}

std::optional<PluginSettings> settings_in(const Json& document) {
  const std::vector<std::string> hosts = document["hosts"].texts();
  const PluginSettings settings{document["id"].text(),
                                document["file"].text(),
                                document["binary"].text(),
                                document["shell"].text(),
                                {hosts.begin(), hosts.end()}};
  return settings_json(settings) == document ? std::optional(settings) : std::nullopt;
}

}  // namespace

std::string plugin_text(const PluginSettings& settings) {
  std::string text = "// Written by `planguard init` for this machine. Do not edit or commit it.\n";
  std::set<std::string_view> imports;
  for (const char* module :
       {"opencode-person.js", "opencode-bridge.js", "opencode-v2.js", "opencode-v1.js", "opencode.js"}) {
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
                  ? fmt::format("{}{};\n", k_settings_start, json_text(settings_json(settings)))
                  : fmt::format("{}\n", line);
    }
  }
  return text;
}

bool is_intact_plugin(std::string_view text, const PluginSettings& settings) {
  const std::string code = replace_all(text, json_text(settings_json(settings)), "");
  return text == plugin_text(settings) || fingerprint(code) == k_first_release;
}

std::optional<PluginSettings> plugin_settings(std::string_view text) {
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with(k_settings_start) && line.ends_with(';')) {
      try {
        return settings_in(
            parse_json({line.begin() + k_settings_start.size(), line.end() - 1}, "the plugin"));
      } catch (const Error&) {
        break;
      }
    }
  }
  return std::nullopt;
}

}  // namespace planguard
