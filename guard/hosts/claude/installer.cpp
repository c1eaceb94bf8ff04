
#include "guard/hosts/claude/adapter.hpp"
#include "guard/hosts/claude/switches.hpp"

#include "guard/hosts/wiring/command_hook_plans.hpp"
#include "guard/hosts/wiring/command_hook_wiring.hpp"
#include "guard/hosts/wiring/git.hpp"
#include "guard/hosts/wiring/person_command.hpp"
#include "guard/hosts/wiring/settings.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

using Level = Finding::Level;

constexpr std::string_view k_host = "claude";
constexpr int k_timeout_seconds = 30;
constexpr const char* k_own_tools_rule = "mcp__planguard";

PlansSetting plans_setting() {
  return {.keys = {"plansDirectory"}, .copy_keys = {"env", k_plans_copy_name}};
}

/// The strongest first.
std::vector<std::string> settings_files(const Site& site) {
  return {join_path(site.root, ".claude/settings.local.json"), join_path(site.root, ".claude/settings.json"),
          join_path(claude_user_folder(), "settings.json")};
}

HookFile hook_file(const Site& site) {
  return {.host = k_host,
          .path = site.global ? settings_files(site).back() : settings_files(site).front(),
          .events = {"PreToolUse", "PermissionRequest", "PostToolUse", "SessionStart", "UserPromptSubmit",
                     "SubagentStart", "PreCompact", "UserPromptExpansion", "Stop"},
          .approval_events = {"UserPromptExpansion", "Stop"},
          .needs_strict_json = true,
          .waiting_events = {"Stop", "PermissionRequest"}};
}

/// The hook answers each, so a model reads its text only if the hook did not run.
CommandFiles command_files(const Site& site) {
  CommandFiles files;
  for (const auto& [name, description, hint] : k_person_commands) {
    files[fmt::format("{}/commands/{}.md", parent_of(hook_file(site).path), name)] =
        fmt::format(R"(---
# {}.
description: {}
argument-hint: "{}"
disable-model-invocation: true
---
planguard did not receive this command, and did nothing. Tell the user to run `planguard doctor`.
)",
                    k_written_by_init, description, hint);
  }
  return files;
}

/// The folder under which the host files the project, and whose personal settings it reads in every worktree.
std::string repository_of(const Site& site) {
  if (!site.worktree || !site.worktree->is_linked()) {
    return site.worktree ? site.worktree->top : site.root;
  }
  const std::string& shared = site.worktree->common_dir;
  return file_name_of(shared) == ".git" ? std::string(parent_of(shared)) : shared;
}

/// Whether the host loads the site's wiring, or its twin's, wherever in the repository it starts.
bool covers_repository(const Site& site) {
  return site.main_root() == repository_of(site);
}

std::vector<std::string> server_keys(const Site& site) {
  if (site.global) {
    return {"mcpServers", k_server_name};
  }
  return {"projects", repository_of(site), "mcpServers", k_server_name};
}

bool is_own_prefix(std::string_view prefix) {
  return file_name_of(prefix) == k_shell_name;
}

/// The shell prefix that the settings or the environment give, from the site's own file down.
std::string shell_prefix(const Site& site) {
  for (const std::string& file : site.global ? std::vector{hook_file(site).path} : settings_files(site)) {
    if (std::string prefix = text_member(member(read_settings(file), "env"), k_claude_prefix_variable);
        !prefix.empty()) {
      return prefix;
    }
  }
  return environment_variable(k_claude_prefix_variable).value_or("");
}

std::string foreign_prefix_message(const std::string& prefix) {
  return fmt::format(
      "Your own {} ({}) stays, so the shell cannot be confined: a planning agent gets the read-only command "
      "list. To change that, unset it and run init again.",
      k_claude_prefix_variable, prefix);
}

void erase_prefix(Json& settings) {
  if (is_own_prefix(text_member(member(settings, "env"), k_claude_prefix_variable))) {
    erase_at(settings, {"env", k_claude_prefix_variable});
  }
  erase_at(settings, {"env", k_shell_mode_variable});
}

/// The prefix to install, or empty. The user's own may run commands elsewhere, beyond any confinement.
std::string prefix_to_install(const Site& site, Changes& changes) {
  if (const std::string prefix = shell_prefix(site); !prefix.empty() && !is_own_prefix(prefix)) {
    changes.note(foreign_prefix_message(prefix));
    return "";
  }
  std::string link = provide_shell_link(site, changes);
  if (contains(link, " -")) {
    changes.note(
        fmt::format("Claude Code would split {} at \" -\", so the shell cannot be confined: a planning agent "
                    "gets the read-only command list. Install planguard under another path to change that.",
                    link));
    return "";
  }
  return link;
}

Finding examine_prefix(const Site& site, const Probe& probe) {
  const std::string prefix = shell_prefix(site);
  if (prefix.empty()) {
    return {Level::warning,
            fmt::format("{} is not set, so a planning agent gets only the read-only command list. Run: {}",
                        k_claude_prefix_variable, init_command(k_host, site))};
  }
  if (!is_own_prefix(prefix)) {
    return {Level::warning, foreign_prefix_message(prefix)};
  }
  const Captured result = probe.run({prefix, "true"}, "", {{k_shell_mode_variable, k_claude_shell_mode}});
  if (result.status != 0) {
    return {Level::problem,
            fmt::format("The shell prefix {} does not run ({}), so no shell command will. Run: {}", prefix,
                        summary_of(result), init_command(k_host, site))};
  }
  return {Level::ok, fmt::format("Shell commands run through {}.", prefix)};
}

class ClaudeInstaller final : public Installer {
 public:
  Identity identity() const override { return {.host = k_host, .title = "Claude Code", .program = "claude"}; }
  std::string settings_folder(const Site& /*site*/) const override { return claude_user_folder(); }
  bool is_wired(const Site& site) const override { return has_hooks(hook_file(site)); }

  std::vector<std::string> roots_read(const Site& site) const override {
    return {site.root, repository_of(site)};
  }
  bool reaches_new_worktrees(const Site& site) const override { return covers_repository(site); }

  void install(const Site& site, Changes& changes) const override {
    const HookFile file = hook_file(site);
    prepare_hook_file(file, site, changes);
    const std::string prefix = prefix_to_install(site, changes);
    // Relative, since the host applies the main checkout's value in every worktree.
    const std::optional<std::string> plans = plans_folder_in_project(site);
    // With `args`, the hook starts without a shell, and so without the prefix.
    const Json handler = {{"type", "command"},
                          {"command", site.binary},
                          {"args", {"hook", "--host", k_host}},
                          {"timeout", k_timeout_seconds}};
    Json strict_handler = handler;
    strict_handler["onFailure"] = "block";
    Json at_dialog = handler;
    at_dialog.update({{"args", {"hook", "--wait", "--host", k_host}},
                      {"timeout", std::chrono::seconds(k_longest_idle_wait).count() + k_timeout_seconds}});
    Json at_stop = at_dialog;
    at_stop.update({{"asyncRewake", true},
                    {"rewakeSummary", "planguard: going on after your review"},
                    {"rewakeMessage", "From planguard:"}});

    edit_settings(changes, file.path, [&](Json& settings) {
      put_hooks(settings, file, handler, strict_handler);
      put_waiting_hook(settings, file, "Stop", at_stop);
      put_waiting_hook(settings, file, "PermissionRequest", at_dialog);
      point_plans_setting(settings, plans_setting(), plans);
      if (prefix.empty()) {
        erase_prefix(settings);
      } else {
        object_at(settings, {"env"})
            .update({{k_claude_prefix_variable, prefix}, {k_shell_mode_variable, k_claude_shell_mode}});
      }
      Json& allowed = list_at(settings, {"permissions", "allow"});
      if (std::find(allowed.begin(), allowed.end(), k_own_tools_rule) == allowed.end()) {
        allowed.push_back(k_own_tools_rule);
      }
    });
    edit_settings(changes, claude_state_file(), [&](Json& state) {
      object_at(state, server_keys(site))
          .update({{"type", "stdio"}, {"command", site.binary}, {"args", {"mcp", "--host", k_host}}});
    });
    put_person_commands(site, command_files(site), changes);
  }

  void remove(const Site& site, Changes& changes) const override {
    const HookFile file = hook_file(site);
    edit_settings(changes, file.path, [&](Json& settings) {
      erase_hooks(settings, file);
      point_plans_setting(settings, plans_setting(), std::nullopt);
      erase_prefix(settings);
      erase_items_at(settings, {"permissions", "allow"},
                     [](const Json& rule) { return rule == k_own_tools_rule; });
    });
    edit_settings(changes, claude_state_file(), [&](Json& state) { erase_at(state, server_keys(site)); });
    erase_person_commands(site, command_files(site), changes);
    if (!site.global) {
      stop_excluding_from_git(changes, file.path);
    }
  }

  Findings examine(const Site& site) const override {
    const Probe probe;
    const Json fields = {{"permission_mode", "plan"},
                         {"tool_input", {{"file_path", join_path(probe.project(), "a.c")}}}};
    Findings findings = examine_hooks(hook_file(site), site, probe, {"Write", fields, {}});
    std::ranges::move(examine_claude_switches(settings_files(site)), std::back_inserter(findings));
    if (!site.global && !has_hooks(hook_file(site_at(repository_of(site)))) &&
        !has_hooks(hook_file(site_at(site.root, true)))) {
      findings.push_back(
          {Level::warning, fmt::format("Claude Code reads this file only when it starts in {} itself. To "
                                       "guard the folders below too, run init in {}, or with --global.",
                                       site.root, repository_of(site))});
    }
    findings.push_back(examine_prefix(site, probe));
    findings.push_back(examine_plans_setting(*this, site, plans_setting(), settings_files(site)));
    return findings;
  }

  SwitchFiles switch_files() const override { return claude_switch_files(); }
  Switches switches_in(const std::string& text) const override { return claude_switches_in(text); }

  std::vector<McpServer> mcp_servers(const Site& site) const override {
    std::vector<McpServer> servers;
    const Json state = read_settings(claude_state_file());
    const Json shared = read_settings(join_path(site.root, ".mcp.json"));
    for (const Json* holder : {&state, &member(member(state, "projects"), repository_of(site)), &shared}) {
      add_servers(servers, member(*holder, "mcpServers"), "mcp__", "__");
    }
    return servers;
  }
};

}  // namespace

const Installer& claude_installer() {
  static const ClaudeInstaller installer;
  return installer;
}

}  // namespace planguard
