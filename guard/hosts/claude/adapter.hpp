#pragma once

#include <string>

#include "guard/hosts/host.hpp"
#include "guard/hosts/shared/host_environment.hpp"
#include "guard/hosts/wiring/installer.hpp"
#include "policy/base/path.hpp"

namespace planguard {

extern const Host k_claude_host;

// Variables that Claude Code's settings hold, shared by its adapter and its installer.

/// The host runs every shell command as this program's one argument.
constexpr const char* k_claude_prefix_variable = "CLAUDE_CODE_SHELL_PREFIX";
/// The value of `k_shell_mode_variable` under which that program follows the stored session.
constexpr const char* k_claude_shell_mode = "session";

/// What the host hands to that program.
PrefixedScript read_claude_script(std::string_view script);

/// Without the terminal interface, the program that drives the host answers its dialogs.
bool claude_has_person();

std::optional<IdleSession> find_idle_claude(const Host& host, const Json& payload);
HookReply wake_claude(const Json& payload, const StartedTurn& turn);

inline std::string claude_user_folder() {
  return stated_folder("CLAUDE_CONFIG_DIR", ".claude");
}

/// Where `claude mcp add` keeps personal servers, those of single projects too.
inline std::string claude_state_file() {
  return join_path(stated_folder("CLAUDE_CONFIG_DIR", "."), ".claude.json");
}

const Installer& claude_installer();

}  // namespace planguard
