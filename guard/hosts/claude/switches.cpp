#include "guard/hosts/claude/switches.hpp"

#include "guard/hosts/claude/adapter.hpp"
#include "guard/hosts/wiring/json_rewrite.hpp"
#include "guard/hosts/wiring/settings.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/folder.hpp"

namespace planguard {
namespace {

/// The strongest first.
std::vector<std::string> managed_files() {
  constexpr const char* k_on_macos = "/Library/Application Support/ClaudeCode";
  const std::string folder = environment_variable("CLAUDE_CODE_MANAGED_SETTINGS_PATH")
                                 .value_or(is_directory(k_on_macos) ? k_on_macos : "/etc/claude-code");
  std::vector<std::string> files;
  for (const FolderEntry& entry : list_folder(join_path(folder, "managed-settings.d"))) {
    if (entry.path.ends_with(".json")) {
      files.push_back(entry.path);
    }
  }
  std::sort(files.rbegin(), files.rend());
  files.push_back(join_path(folder, "managed-settings.json"));
  return files;
}

void examine_setting(std::string_view key, const std::vector<std::string>& files, Findings& findings) {
  for (const std::string& file : files) {
    if (const Json value = member(read_settings(file), key); value == true) {
      findings.push_back({Finding::Level::problem,
                          fmt::format("{} in {} turns planguard off. Remove that setting.", key, file)});
    } else if (value == false) {
      return;
    }
  }
}

}  // namespace

Findings examine_claude_switches(const std::vector<std::string>& files) {
  Findings findings = examine_off_switches({"CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"});
  std::vector<std::string> all = managed_files();
  examine_setting("allowManagedHooksOnly", all, findings);
  all.insert(all.end(), files.begin(), files.end());
  examine_setting("disableAllHooks", all, findings);
  return findings;
}

SwitchFiles claude_switch_files() {
  return {{"/.claude/settings.json", "/managed-settings.json", "/managed-settings.d/"},
          {claude_user_folder() + "/settings.json"}};
}

Switches claude_switches_in(const std::string& text) {
  const Json settings = parse_settings(text, "the settings");
  Switches switches;
  for (const char* key : {"disableAllHooks", "allowManagedHooksOnly"}) {
    if (settings[key] == true) {
      switches.against.insert(key);
    }
  }
  // Hooks inherit these, and the last four would show them another store or policy.
  for (const char* name :
       {"CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE", k_claude_prefix_variable, k_shell_mode_variable,
        "HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}) {
    if (const Json& value = settings["env"][name]; !value.is_null()) {
      switches.against.insert(fmt::format("env.{} = {}", name, json_text(value)));
    }
  }
  return switches;
}

}  // namespace planguard
