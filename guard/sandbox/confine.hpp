#pragma once

#include <string_view>

// The read-only shell of a planning agent. A host hands `planguard-shell` its settings in these variables.
namespace planguard {

/// "confine", the default: always confine. "session": confine only while the stored session named by
/// CLAUDE_CODE_SESSION_ID is planning. "enforce": hold the command to its agent's path rules. Whoever wraps a
/// single command sets the mode, since another may be inherited from a host further out.
constexpr const char* k_shell_mode_variable = "PLANGUARD_SHELL_MODE";
/// The calling session's id. Its project and its plan are guarded wherever the command starts.
constexpr const char* k_session_variable = "PLANGUARD_SESSION";
/// A folder of the calling session's project, which counts where the store does not know the session.
constexpr const char* k_project_variable = "PLANGUARD_PROJECT";
/// The shell that runs the script. Without it, $SHELL does, else /bin/sh.
constexpr const char* k_real_shell_variable = "PLANGUARD_REAL_SHELL";
/// Set for the confined command.
constexpr const char* k_confined_variable = "PLANGUARD_CONFINED";

/// The name of the link to the binary that acts as a shell.
constexpr std::string_view k_shell_name = "planguard-shell";

/// Whether this kernel can confine a shell. Asked on each shell call of a planning agent.
bool can_confine_shell();

/// Whether it can also have `shell.network: false`. Forks to find out, so ask only under that setting.
bool can_cut_network();

/// Whether this process runs inside a confined shell.
bool inside_confined_shell();
/// Throws there. `command` is one of planguard's that is about to change something.
void refuse_if_confined(std::string_view command = "");

}  // namespace planguard
