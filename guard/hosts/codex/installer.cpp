
#include <sha2.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "guard/hosts/codex/adapter.hpp"
#include "guard/hosts/codex/config.hpp"
#include "guard/hosts/codex/shell.hpp"
#include "guard/hosts/request.hpp"
#include "guard/hosts/wiring/command_hook_wiring.hpp"
#include "guard/hosts/wiring/git.hpp"
#include "guard/hosts/wiring/settings.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

using Level = Finding::Level;

constexpr std::string_view k_host = "codex";
constexpr int k_timeout_seconds = 30;
constexpr int k_hosts_default_timeout = 600;
constexpr std::string_view k_how_to_trust =
    "Start codex in this project, trust the project if it asks, type /hooks and trust planguard's hooks.";

std::string folder_of(const Site& site) {
  return site.global ? codex_user_folder() : join_path(site.root, ".codex");
}

std::string config_in(const std::string& folder) {
  return join_path(folder, "config.toml");
}

/// In a linked worktree the host reads the main checkout's hooks, and only if the worktree has a .codex
/// folder.
HookFile hook_file(const Site& site) {
  return {
      .host = k_host,
      .path = join_path(site.global ? folder_of(site) : join_path(site.main_root(), ".codex"), "hooks.json"),
      .events = {"PreToolUse", "PermissionRequest", "PostToolUse", "SessionStart", "UserPromptSubmit",
                 "SubagentStart", "PreCompact", "Stop"},
      .approval_events = {"Stop"},
      .needs_strict_json = true,
      .rejects_mark = true,
      .waiting_events = {"Stop"}};
}

/// "PreToolUse" as "pre_tool_use".
std::string snake_case(std::string_view name) {
  std::string words;
  for (const char letter : name) {
    words += std::isupper(static_cast<unsigned char>(letter)) != 0 && !words.empty()
                 ? fmt::format("_{}", letter)
                 : fmt::format("{}", letter);
  }
  return lowercase(words);
}

/// What Codex stores when the user trusts a handler: a hash of its definition as compact JSON with sorted
/// keys.
std::string trust_hash(const std::string& event, const Json& group, const Json& handler) {
  Json defaults = {{"async", false}, {"timeout", k_hosts_default_timeout}};
  defaults.update(handler);
  Json sorted;
  for (const char* key : {"async", "command", "onFailure", "statusMessage", "timeout", "type"}) {
    if (defaults.contains(key)) {
      sorted[key] = defaults[key];
    }
  }
  Json definition = {{"event_name", snake_case(event)}, {"hooks", Json::array({sorted})}};
  if (group.contains("matcher")) {
    definition["matcher"] = group["matcher"];
  }
  const std::string text = json_text(definition);
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digest{};
  return fmt::format("sha256:{}",
                     SHA256Data(reinterpret_cast<const uint8_t*>(text.data()), text.size(), digest.data()));
}

/// The events whose hook Codex skips without a word.
std::vector<std::string> untrusted_events(const HookFile& file, const Json& settings,
                                          const CodexConfig& user) {
  std::vector<std::string> events;
  const auto examine = [&](const std::string& event, std::optional<HandlerPlace> place) {
    if (!place || std::ranges::count(events, event) > 0) {
      return;
    }
    const Json& group = settings["hooks"][event][place->group];
    const std::string hash = trust_hash(event, group, group["hooks"][place->handler]);
    const auto is_trusted_as = [&](const std::string& path) {
      const auto state = user.hook_states.find(
          fmt::format("{}:{}:{}:{}", path, snake_case(event), place->group, place->handler));
      return state != user.hook_states.end() && state->second.enabled && state->second.trusted_hash == hash;
    };
    if (!is_trusted_as(file.path) && !is_trusted_as(real_path(file.path))) {
      events.push_back(event);
    }
  };
  for (const std::string& event : file.events) {
    examine(event, find_handler(settings, k_host, event));
    examine(event, find_waiting_handler(settings, k_host, event));
  }
  return events;
}

Findings examine_trust(const Site& site) {
  const HookFile file = hook_file(site);
  const CodexConfig user = read_codex_config(config_in(codex_user_folder()));
  const CodexConfig project = read_codex_config(config_in(join_path(site.root, ".codex")));
  Findings findings;
  if (!project.hooks_enabled.value_or(user.hooks_enabled.value_or(true))) {
    findings.push_back(
        {Level::problem,
         "Hooks are turned off under [features] in Codex's config.toml. Remove that setting."});
  }
  const auto covers_project = [&](const std::string& folder) {
    return is_within(site.root, folder) || (site.worktree && folder == site.worktree->main_checkout);
  };
  if (!site.global && std::ranges::none_of(user.trusted_projects, covers_project)) {
    findings.push_back({Level::problem, fmt::format("Codex does not trust this project, so it ignores {}. {}",
                                                    file.path, k_how_to_trust)});
  }
  if (const std::vector<std::string> events = untrusted_events(file, read_settings(file.path), user);
      !events.empty()) {
    findings.push_back(
        {Level::problem,
         fmt::format("Codex silently skips these hooks, which are untrusted, changed or disabled: {}. {}",
                     join(events, ", "), k_how_to_trust)});
  } else {
    findings.push_back({Level::ok, "The hooks are trusted."});
  }
  return findings;
}

class CodexInstaller final : public Installer {
 public:
  Identity identity() const override { return {.host = k_host, .title = "Codex CLI", .program = "codex"}; }
  std::string settings_folder(const Site& /*site*/) const override { return codex_user_folder(); }
  bool is_wired(const Site& site) const override {
    return is_directory(folder_of(site)) && has_hooks(hook_file(site));
  }
  std::vector<std::string> roots_read(const Site& site) const override { return site.folders_in_worktree(); }

  void install(const Site& site, Changes& changes) const override {
    const HookFile file = hook_file(site);
    prepare_hook_file(file, site, changes);
    const Json handler = {
        {"type", "command"}, {"command", hook_command(k_host, site)}, {"timeout", k_timeout_seconds}};
    Json strict_handler = handler;
    strict_handler["onFailure"] = "block";
    edit_settings(changes, file.path, [&](Json& settings) {
      put_hooks(settings, file, handler, strict_handler);
      put_waiting_hook(
          settings, file, "Stop",
          {{"type", "command"},
           {"command", fmt::format("{} hook --wait --host {}", shell_quoted(site.binary), k_host)},
           {"async", true},
           {"timeout", std::chrono::seconds(k_longest_idle_wait).count() + k_timeout_seconds}});
      if (!untrusted_events(file, settings, read_codex_config(config_in(codex_user_folder()))).empty()) {
        changes.note(
            fmt::format("Codex skips these hooks until you trust them. {} Then check with: planguard doctor",
                        k_how_to_trust));
      }
    });

    const std::string config = config_in(folder_of(site));
    if (!site.global && is_committed(config)) {
      changes.note(fmt::format(
          "{} is committed, so planguard's tools were not added to it. To get them, run: {} --global", config,
          init_command(k_host, site)));
      return;
    }
    add_codex_server(changes, config, site.binary);
    if (!site.global) {
      exclude_from_git(changes, config);
    }
  }

  void remove(const Site& site, Changes& changes) const override {
    const HookFile file = hook_file(site);
    // A linked worktree may have hooks of its own too, which the host ignores.
    for (const std::string& path : {file.path, join_path(folder_of(site), "hooks.json")}) {
      edit_settings(changes, path, [&](Json& settings) { erase_hooks(settings, file); });
      if (!site.global) {
        stop_excluding_from_git(changes, path);
      }
    }
    remove_codex_server(changes, config_in(folder_of(site)));
    if (!site.global) {
      stop_excluding_from_git(changes, config_in(folder_of(site)));
    }
  }

  Findings examine(const Site& site) const override {
    const Probe probe;
    const std::string transcript = join_path(probe.home(), "transcript.jsonl");
    write_atomically(
        transcript,
        R"({"type":"event_msg","payload":{"type":"task_started","collaboration_mode_kind":"plan"}})");
    const Json fields = {
        {"transcript_path", transcript},
        {"tool_input", {{"command", "*** Begin Patch\n*** Add File: a.c\n+text\n*** End Patch"}}}};
    Findings findings = examine_hooks(hook_file(site), site, probe, {"apply_patch", fields, {}});
    std::ranges::move(examine_trust(site), std::back_inserter(findings));
    if (const std::string rules = codex_rules_file(site.root); !rules.empty()) {
      findings.push_back(
          {Level::warning, fmt::format("Your command rules in {} would not match a confined command, so a "
                                       "planning agent gets the read-only command list instead.",
                                       rules)});
    }
    return findings;
  }

  SwitchFiles switch_files() const override {
    return {{"/.codex/config.toml"}, {config_in(codex_user_folder())}};
  }

  Switches switches_in(const std::string& text) const override {
    const CodexConfig config = parse_codex_config(text, "config.toml");
    Switches switches;
    if (config.hooks_enabled == false) {
      switches.against.insert("features.hooks = false");
    }
    for (const auto& [key, state] : config.hook_states) {
      if (state.enabled && !state.trusted_hash.empty()) {
        switches.needed.insert(fmt::format("the trust in the hook {} ({})", key, state.trusted_hash));
      }
    }
    for (const std::string& folder : config.trusted_projects) {
      switches.needed.insert("the trust in " + folder);
    }
    return switches;
  }

  std::vector<McpServer> mcp_servers(const Site& site) const override {
    Json definitions;
    for (const std::string& folder : {codex_user_folder(), join_path(site.root, ".codex")}) {
      for (const std::string& name : read_codex_config(config_in(folder)).servers) {
        definitions[name] = true;
      }
    }
    std::vector<McpServer> servers;
    add_servers(servers, definitions, "mcp__", "__");
    for (McpServer& server : servers) {
      server.tool_prefix = replace_all(server.tool_prefix, "-", "_");
    }
    return servers;
  }
};

}  // namespace

const Installer& codex_installer() {
  static const CodexInstaller installer;
  return installer;
}

}  // namespace planguard
