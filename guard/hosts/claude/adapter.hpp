#pragma once

#include "guard/hosts/host.hpp"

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

}  // namespace planguard
