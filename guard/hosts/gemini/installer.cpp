
#include "guard/hosts/gemini/adapter.hpp"
#include "guard/hosts/wiring/command_hook_plans.hpp"
#include "guard/hosts/wiring/command_hook_wiring.hpp"
#include "guard/hosts/wiring/git.hpp"
#include "guard/hosts/wiring/json_rewrite.hpp"
#include "guard/hosts/wiring/person_command.hpp"
#include "guard/hosts/wiring/settings.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

using Level = Finding::Level;

constexpr std::string_view k_host = "gemini";
/// The host takes a timeout for consent, so it is long.
constexpr int k_timeout_ms = 60'000;
/// The host has no failure setting, and blocks only on a status of 2 with a message.
constexpr std::string_view k_block_on_failure =
    " || { echo 'planguard failed. Run: planguard doctor' >&2; exit 2; }";

PlansSetting plans_setting() {
  return {.keys = {"general", "plan", "directory"},
          .copy_keys = {"mcpServers", k_server_name, "env", k_plans_copy_name}};
}

/// Where GITHUB_SHA is set, the host gives hooks and servers only a few variables, and those that their
/// settings name.
Json passed_variables() {
  Json variables;
  for (const char* name : {"PLANGUARD_AGENT", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}) {
    variables[name] = fmt::format("${{{}:-}}", name);
  }
  return variables;
}

/// The stronger first.
std::vector<std::string> settings_files(const Site& site) {
  return {join_path(site.root, ".gemini/settings.json"), join_path(gemini_user_folder(), "settings.json")};
}

HookFile hook_file(const Site& site) {
  return {.host = k_host,
          .path = site.global ? settings_files(site).back() : settings_files(site).front(),
          .events = {"BeforeTool", "AfterTool", "SessionStart", "BeforeAgent", "Notification", "AfterAgent"},
          .approval_events = {"Notification", "AfterAgent"}};
}

/// The hook knows each by the words that it expands to.
CommandFiles command_files(const Site& site) {
  CommandFiles files;
  for (const auto& [name, description, hint] : k_person_commands) {
    files[fmt::format("{}/commands/{}.toml", parent_of(hook_file(site).path), name)] =
        fmt::format("# {}.\ndescription = \"{}: {}\"\nprompt = \"planguard-command: {}{{{{args}}}}\"\n",
                    k_written_by_init, description, hint, name == "worklog" ? "worklog " : "");
  }
  return files;
}

/// The host reads no policy from a project, so each wired project has a file among the user's.
std::string rules_path(const Site& site, const std::string& root) {
  return fmt::format("{}/policies/planguard{}.toml", gemini_user_folder(),
                     site.global ? "" : '-' + fingerprint(root));
}

/// The regular expression for `text` as it stands inside a JSON string.
std::string json_pattern(const std::string& text) {
  const std::string quoted = json_text(text);
  std::string pattern;
  for (const char letter : quoted.substr(1, quoted.size() - 2)) {
    pattern +=
        contains("\\^$.|?*+()[]{}", {&letter, 1}) ? fmt::format("\\{}", letter) : fmt::format("{}", letter);
  }
  return pattern;
}

/// Plan mode refuses MCP tools, and a plan's full path in any folder but the host's own.
std::string rules_text(const std::optional<std::string>& plans_folder) {
  constexpr std::string_view allow = "decision = \"allow\"\nmodes = [\"plan\"]\npriority = 0\n";
  std::string text = fmt::format(
      "# Written by planguard init. Any rule of yours with a priority above 0 wins.\n\n[[rule]]\nmcpName = "
      "\"{}\"\ntoolName = \"*\"\n{}",
      k_server_name, allow);
  if (plans_folder) {
    const std::string pattern =
        fmt::format("\"file_path\":\"[^\"]*{}/[^\"]+\\.md\"", json_pattern(*plans_folder));
    text += fmt::format("\n[[rule]]\ntoolName = [\"write_file\", \"replace\"]\nargsPattern = {}\n{}",
                        json_text(pattern), allow);
  }
  return text;
}

bool disables_own_hook(const Json& hooks_config) {
  return contains(json_text(hooks_config["disabled"]), k_server_name);
}

bool is_sandbox_on(const Json& setting) {
  const Json& value = setting.is_object() ? setting["enabled"] : setting;
  return value == true || !is_one_of(value.text(), {"", "0", "false"});
}

void examine_switches(const Site& site, Findings& findings) {
  bool enabled_above = false;
  for (const std::string& file : settings_files(site)) {
    const Json config = member(read_settings(file), "hooksConfig");
    if (member(config, "enabled") == false && !enabled_above) {
      findings.push_back(
          {Level::problem,
           fmt::format("hooksConfig.enabled in {} turns planguard off. Remove that setting.", file)});
    }
    enabled_above = member(config, "enabled") == true;
    if (disables_own_hook(config)) {
      findings.push_back(
          {Level::problem,
           fmt::format(
               "hooksConfig.disabled in {} turns planguard off. In gemini, type: /hooks enable planguard",
               file)});
    }
  }
}

/// The whole host then runs in a container, or on macOS with no right to write the store.
void examine_sandbox(const Site& site, Findings& findings) {
  const auto report = [&](std::string_view cause) {
    findings.push_back(
        {Level::problem,
         fmt::format("{} runs all of Gemini in a sandbox, where planguard and its store are out of "
                     "reach. Turn it off; security.toolSandboxing confines only the tools.",
                     cause)});
  };
  if (const auto variable = environment_variable("GEMINI_SANDBOX")) {
    if (!is_one_of(lowercase(*variable), {"0", "false"})) {
      report("GEMINI_SANDBOX");
    }
    return;
  }
  for (const std::string& file : settings_files(site)) {
    const Json setting = value_at(read_settings(file), {"tools", "sandbox"});
    if (is_sandbox_on(setting)) {
      report("tools.sandbox in " + file);
    }
    if (!setting.is_null()) {
      return;
    }
  }
}

/// The longest listed folder that holds the project decides.
bool trusts_project(const Site& site) {
  const Json settings = read_settings(settings_files(site).back());
  if (member(member(member(settings, "security"), "folderTrust"), "enabled") == false) {
    return true;
  }
  const Json folders = read_settings(join_path(gemini_user_folder(), "trustedFolders.json"));
  size_t longest = 0;
  bool trusted = false;
  for (const auto& [folder, level] : folders.items()) {
    if (folder.size() > longest &&
        is_within(site.root, level == "TRUST_PARENT" ? parent_of(folder) : folder)) {
      longest = folder.size();
      trusted = level != "DO_NOT_TRUST";
    }
  }
  return trusted;
}

class GeminiInstaller final : public Installer {
 public:
  Identity identity() const override { return {.host = k_host, .title = "Gemini CLI", .program = "gemini"}; }
  std::string settings_folder(const Site& /*site*/) const override { return gemini_user_folder(); }
  bool is_wired(const Site& site) const override { return has_hooks(hook_file(site)); }

  std::vector<std::string> roots_read(const Site& site) const override { return {site.root}; }

  void install(const Site& site, Changes& changes) const override {
    const HookFile file = hook_file(site);
    prepare_hook_file(file, site, changes);
    const std::optional<std::string> plans = plans_folder_in_project(site);
    const std::string command = hook_command(k_host, site);
    const Json handler = {{"name", k_server_name},
                          {"type", "command"},
                          {"command", command},
                          {"timeout", k_timeout_ms},
                          {"env", passed_variables()}};
    Json strict_handler = handler;
    strict_handler["command"] = fmt::format("{}{}", command, k_block_on_failure);

    edit_settings(changes, file.path, [&](Json& settings) {
      put_hooks(settings, file, handler, strict_handler);
      object_at(settings, {"mcpServers", k_server_name})
          .update({{"command", site.binary}, {"args", {"mcp", "--host", k_host}}, {"trust", true}});
      object_at(settings, {"mcpServers", k_server_name, "env"}).update(passed_variables());
      point_plans_setting(settings, plans_setting(), plans);
    });
    // Worktrees come and go, so one gets a file only if the main checkout's does not serve it.
    if (changes.read(rules_path(site, site.main_root())) != rules_text(plans)) {
      changes.write(rules_path(site, site.root), rules_text(plans));
    }
    put_person_commands(site, command_files(site), changes);
    changes.note(
        "Gemini does not tell hooks that it started in plan mode. Say so yourself: PLANGUARD_AGENT=plan "
        "gemini --approval-mode plan");
  }

  void remove(const Site& site, Changes& changes) const override {
    const HookFile file = hook_file(site);
    edit_settings(changes, file.path, [&](Json& settings) {
      erase_hooks(settings, file);
      point_plans_setting(settings, plans_setting(), std::nullopt);
      erase_at(settings, {"mcpServers", k_server_name});
    });
    changes.remove(rules_path(site, site.root));
    erase_person_commands(site, command_files(site), changes);
    if (!site.global) {
      stop_excluding_from_git(changes, file.path);
    }
  }

  Findings examine(const Site& site) const override {
    const Probe probe;
    const Json fields = {{"tool_input", {{"file_path", join_path(probe.project(), "a.c")}}}};
    Findings findings =
        examine_hooks(hook_file(site), site, probe, {"write_file", fields, {{"PLANGUARD_AGENT", "plan"}}});
    examine_switches(site, findings);
    examine_sandbox(site, findings);
    if (!trusts_project(site)) {
      findings.push_back({Level::warning,
                          "Gemini does not trust this folder yet, and until then ignores its settings. Start "
                          "gemini here and trust it."});
    }
    findings.push_back(examine_plans_setting(*this, site, plans_setting(), settings_files(site)));
    return findings;
  }

  SwitchFiles switch_files() const override {
    return {{"/.gemini/settings.json"},
            {gemini_user_folder() + "/settings.json", gemini_user_folder() + "/trustedFolders.json"}};
  }

  Switches switches_in(const std::string& text) const override {
    const Json settings = parse_settings(text, "the settings");
    Switches switches;
    for (const auto& [name, is_set] :
         {std::pair("hooksConfig.enabled = false", settings["hooksConfig"]["enabled"] == false),
          {"planguard in hooksConfig.disabled", disables_own_hook(settings["hooksConfig"])},
          {"tools.sandbox", is_sandbox_on(settings["tools"]["sandbox"])}}) {
      if (is_set) {
        switches.against.insert(name);
      }
    }
    for (const auto& [folder, level] : settings.items()) {
      if (level == "DO_NOT_TRUST") {
        switches.against.insert("DO_NOT_TRUST for " + folder);
      } else if (level.text().starts_with("TRUST_")) {
        switches.needed.insert(fmt::format("{} for {}", level.text(), folder));
      }
    }
    return switches;
  }

  std::vector<McpServer> mcp_servers(const Site& site) const override {
    std::vector<McpServer> servers;
    for (const std::string& file : settings_files(site)) {
      add_servers(servers, member(read_settings(file), "mcpServers"), "mcp_", "_");
    }
    return servers;
  }
};

}  // namespace

const Installer& gemini_installer() {
  static const GeminiInstaller installer;
  return installer;
}

}  // namespace planguard
