
#include <algorithm>
#include <array>

#include "guard/hosts/copilot/adapter.hpp"
#include "guard/hosts/copilot/switches.hpp"
#include "guard/hosts/wiring/command_hook_wiring.hpp"
#include "guard/hosts/wiring/git.hpp"
#include "guard/hosts/wiring/settings.hpp"
#include "guard/hosts/wiring/wired_places.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

using Level = Finding::Level;

constexpr std::string_view k_host = "copilot";
/// The host takes a timeout for consent, so it is long.
constexpr int k_timeout_seconds = 60;
constexpr std::array k_events{"preToolUse", "postToolUse", "sessionStart", "userPromptSubmitted",
                              "preCompact"};

std::string folder_of(const Site& site) {
  return site.global ? copilot_user_folder() : join_path(site.root, ".github");
}

/// The host reads every file in that folder, so this one is planguard's alone.
std::string hooks_path(const Site& site) {
  return join_path(folder_of(site), "hooks/planguard.json");
}

std::string servers_path(const Site& site) {
  return join_path(folder_of(site), site.global ? "mcp-config.json" : "mcp.json");
}

std::string hooks_text(const std::string& command) {
  Json hooks;
  for (const char* event : k_events) {
    hooks[event] = Json::array({{{"type", "command"}, {"bash", command}, {"timeoutSec", k_timeout_seconds}}});
  }
  return json_text({{"version", 1}, {"hooks", hooks}}, 2) + '\n';
}

Finding examine_hook_file(const Site& site) {
  const std::string path = hooks_path(site);
  const std::string cure = init_command(k_host, site);
  // Its command came with the repository, so it is not one to run.
  if (!site.global && is_committed(path)) {
    return {
        Level::problem,
        fmt::format(
            "{} is committed, but works on one machine only. Take it out with git rm --cached, and run: {}",
            path, cure)};
  }
  const Json settings = read_settings(path);
  const std::string& command = settings["hooks"][k_events.front()].front()["bash"].text();
  if (Changes().read(path) != hooks_text(command)) {
    return {Level::problem, fmt::format("{} has been changed. Run: {}", path, cure)};
  }
  const Probe probe;
  const Json payload = {{"sessionId", "doctor"},
                        {"cwd", probe.project()},
                        {"toolName", "create"},
                        {"toolArgs", {{"path", join_path(probe.project(), "a.c")}}}};
  return finding_of_trial(
      probe.run({"/bin/sh", "-c", command}, json_text(payload), {{"PLANGUARD_AGENT", "plan"}}), path, cure);
}

/// Trust in the main checkout covers its worktrees.
bool trusts_project(const Site& site) {
  const std::vector<std::string> folders =
      read_settings(join_path(copilot_user_folder(), "config.json"))["trustedFolders"].texts();
  return std::ranges::any_of(folders, [&](const std::string& folder) {
    return is_within(site.root, folder) || is_within(site.main_root(), folder);
  });
}

class CopilotInstaller final : public Installer {
 public:
  Identity identity() const override {
    return {.host = k_host, .title = "Copilot CLI", .program = "copilot"};
  }
  std::string settings_folder(const Site& /*site*/) const override { return copilot_user_folder(); }
  /// Its sandbox can show only what exists.
  std::vector<std::string> folders_needed() const override {
    return {state_directory(), std::string(parent_of(user_policy_path())),
            join_path(copilot_user_folder(), "session-state")};
  }
  bool is_wired(const Site& site) const override { return path_exists(hooks_path(site)); }
  std::vector<std::string> roots_read(const Site& site) const override {
    return {site.worktree ? site.worktree->top : site.root};
  }

  void install(const Site& site, Changes& changes) const override {
    if (!site.global && !site.folder().empty()) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("Copilot CLI reads hooks only at the top of a repository. Run init in {}",
                              site.worktree->top));
    }
    prepare_hook_file({.host = k_host, .path = hooks_path(site)}, site, changes);
    changes.write(hooks_path(site),
                  hooks_text(fmt::format("{}=1 {}", k_wired_variable, hook_command(k_host, site))));
    if (std::optional<std::string> gap = gap_in_copilot_sandbox(site)) {
      changes.note(std::move(*gap));
    }
    if (!site.global && !trusts_project(site)) {
      changes.note(
          "Copilot skips these hooks until you trust this folder, which it asks about when it starts.");
    }
    changes.note(
        "While planning, Copilot asks to run `planguard` and `exit` with each command. Allow both for the "
        "session.");
    const std::string servers = servers_path(site);
    if (!site.global && is_committed(servers)) {
      changes.note(fmt::format(
          "{} is committed, so planguard's tools were not added to it. To get them, run: {} --global",
          servers, init_command(k_host, site)));
      return;
    }
    edit_settings(changes, servers, [&](Json& settings) {
      object_at(settings, {"mcpServers", k_server_name})
          .update({{"type", "local"},
                   {"command", site.binary},
                   {"args", {"mcp", "--host", k_host}},
                   {"tools", Json::array({"*"})}});
    });
    if (!site.global) {
      exclude_from_git(changes, servers);
    }
  }

  void remove(const Site& site, Changes& changes) const override {
    changes.remove(hooks_path(site));
    edit_settings(changes, servers_path(site), [](Json& settings) {
      erase_at(settings, {"mcpServers", k_server_name});
    });
    if (!site.global) {
      stop_excluding_from_git(changes, hooks_path(site));
      stop_excluding_from_git(changes, servers_path(site));
    }
  }

  Findings examine(const Site& site) const override {
    Findings findings = {examine_hook_file(site)};
    if (!site.global && !trusts_project(site)) {
      findings.push_back({Level::problem,
                          "Copilot does not trust this folder, so it skips the hooks. Start copilot here, "
                          "and have it remember your trust."});
    }
    std::ranges::move(examine_copilot_switches(site, read_settings(hooks_path(site))["hooks"]),
                      std::back_inserter(findings));
    if (!path_exists(wired_places_path(data_directory())) &&
        contains(Changes().read(hooks_path(site)).value_or(""), k_wired_variable)) {
      findings.push_back(
          {Level::problem, fmt::format("{} is gone, so the hook refuses every call. Run: {}",
                                       wired_places_path(data_directory()), init_command(k_host, site))});
    }
    return findings;
  }

  SwitchFiles switch_files() const override { return copilot_switch_files(); }
  Switches switches_in(const std::string& text) const override { return copilot_switches_in(text); }

  std::vector<McpServer> mcp_servers(const Site& site) const override {
    std::vector<McpServer> servers;
    for (const std::string& file :
         {join_path(copilot_user_folder(), "mcp-config.json"), join_path(site.root, ".github/mcp.json"),
          join_path(site.root, ".mcp.json")}) {
      add_servers(servers, member(read_settings(file), "mcpServers"), "", "-");
    }
    return servers;
  }
};

}  // namespace

const Installer& copilot_installer() {
  static const CopilotInstaller installer;
  return installer;
}

}  // namespace planguard
