#include "guard/hosts/copilot/switches.hpp"

#include <sha2.h>

#include <algorithm>
#include <array>

#include "guard/hosts/copilot/adapter.hpp"
#include "guard/hosts/wiring/json_rewrite.hpp"
#include "guard/hosts/wiring/settings.hpp"
#include "guard/hosts/wiring/wired_places.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

using Paths = std::vector<std::string>;

constexpr const char* k_managed_settings = "/etc/github-copilot/managed-settings.json";

std::string managed_settings_path() {
  return environment_variable("COPILOT_TEST_MANAGED_SETTINGS_FILE_PATH").value_or(k_managed_settings);
}

std::string user_settings_path() {
  return join_path(copilot_user_folder(), "settings.json");
}

/// The host reads a project's Claude Code settings too.
constexpr std::array k_project_settings{"/.github/copilot/settings.json",
                                        "/.github/copilot/settings.local.json", "/.claude/settings.json",
                                        "/.claude/settings.local.json"};

bool turns_hooks_off(const Json& setting) {
  return setting == true || std::ranges::count(setting.texts(), "hooks") > 0;
}

Paths copilot_settings_files(const Site& site) {
  Paths files = {managed_settings_path(), user_settings_path(),
                 join_path(copilot_user_folder(), "config.json")};
  for (const char* name : k_project_settings) {
    files.push_back((site.worktree ? site.worktree->top : site.root) + name);
  }
  return files;
}

/// How `disabledHooks` names a hook.
std::string disabling_key(const std::string& event, const Json& hook) {
  const std::string text = event + '\0' + json_text(hook);
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digest{};
  return SHA256Data(reinterpret_cast<const uint8_t*>(text.data()), text.size(), digest.data());
}

bool names_a_holder(const Json& list, const std::string& path) {
  return std::ranges::any_of(list.texts(), [&](const std::string& entry) {
    const std::string folder = expand_home(entry, home_directory());
    return folder.starts_with('/') && is_within(path, normal_path(folder));
  });
}

}  // namespace

Findings examine_copilot_switches(const Site& site, const Json& hooks) {
  Findings findings;
  const auto report = [&](std::string_view key, const std::string& file, std::string_view cure) {
    findings.push_back(
        {Finding::Level::problem, fmt::format("{} in {} turns planguard off. {}", key, file, cure)});
  };
  for (const std::string& file : copilot_settings_files(site)) {
    const Json settings = read_settings(file);
    if (settings["disableAllHooks"] == true) {
      report("disableAllHooks", file, "Remove that setting.");
    }
    const Paths disabled = settings["disabledHooks"].texts();
    for (const auto& [event, list] : hooks.items()) {
      if (const std::string key = disabling_key(event, list.front()); std::ranges::count(disabled, key) > 0) {
        report("disabledHooks", file, fmt::format("Remove {} from that list.", key));
      }
    }
  }
  const Json managed = read_settings(managed_settings_path());
  for (const char* key : {"allowManagedHooksOnly", "strictPluginOnlyCustomization"}) {
    if (turns_hooks_off(managed[key])) {
      report(key, managed_settings_path(), "Ask your administrator.");
    }
  }
  if (std::optional<std::string> gap = gap_in_copilot_sandbox(site)) {
    findings.push_back({Finding::Level::problem, std::move(*gap)});
  }
  return findings;
}

SwitchFiles copilot_switch_files() {
  return {{k_project_settings.begin(), k_project_settings.end()},
          {user_settings_path(), join_path(copilot_user_folder(), "config.json"), managed_settings_path()}};
}

Switches copilot_switches_in(const std::string& text) {
  const Json settings = parse_settings(text, "the settings");
  Switches switches;
  for (const char* key : {"disableAllHooks", "allowManagedHooksOnly", "strictPluginOnlyCustomization"}) {
    if (turns_hooks_off(settings[key])) {
      switches.against.insert(key);
    }
  }
  for (const std::string& key : settings["disabledHooks"].texts()) {
    switches.against.insert(fmt::format("{} in disabledHooks", key));
  }
  for (const std::string& folder : settings["trustedFolders"].texts()) {
    switches.needed.insert("the trust in " + folder);
  }
  return switches;
}

std::optional<std::string> gap_in_copilot_sandbox(const Site& site) {
  const Paths files = copilot_settings_files(site);
  // In Claude Code's two files, the key is that host's own.
  if (std::none_of(files.begin(), files.end() - 2, [](const std::string& file) {
        return value_at(read_settings(file), {"sandbox", "enabled"}) == true;
      })) {
    return std::nullopt;
  }
  const Json granted = value_at(read_settings(user_settings_path()), {"sandbox", "userPolicy", "filesystem"});
  Json lacking;
  const auto need = [&](const char* list, const std::string& folder) {
    if (names_a_holder(granted["deniedPaths"], folder) ||
        !(names_a_holder(granted[list], folder) || names_a_holder(granted["readwritePaths"], folder))) {
      lacking[list].push_back(folder);
    }
  };
  need("readwritePaths", data_directory());
  need("readwritePaths", state_directory());
  need("readonlyPaths", std::string(parent_of(user_policy_path())));
  need("readonlyPaths", join_path(copilot_user_folder(), "session-state"));
  // The sandbox shows the folders on PATH.
  const std::string path = environment_variable("PATH").value_or("");
  if (const std::string_view folder = parent_of(site.binary);
      std::ranges::count(split(path, ':'), folder) == 0) {
    need("readonlyPaths", std::string(folder));
  }
  if (lacking.is_null()) {
    return std::nullopt;
  }
  return fmt::format(
      "Copilot's sandbox is on, and hides files that planguard's hook needs. Add them to "
      "sandbox.userPolicy.filesystem in {}: {}",
      user_settings_path(), json_text(lacking));
}

void require_wired_home() {
  if (environment_variable(k_wired_variable) && !path_exists(wired_places_path(data_directory()))) {
    throw Error(
        ErrorCode::storage,
        fmt::format("the hook cannot see what `planguard init` made in {}. If Copilot's sandbox is on, "
                    "docs/copilot.md names the folders that it must show. Else the user must run `planguard "
                    "init --host copilot` again",
                    data_directory()));
  }
}

}  // namespace planguard
