#pragma once

#include <string>
#include <string_view>
#include <vector>

// The read-only shell of a planning agent. A host hands `planguard-shell` its settings in these variables.
namespace planguard {

/// "confine", the default: always confine. "session": confine only while the stored session named by
/// CLAUDE_CODE_SESSION_ID is planning. Whoever wraps a single command sets "confine", since the other value
/// may be inherited from a host further out.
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

/// Whether this process runs inside a confined shell.
bool inside_confined_shell();
/// Throws there. `command` is one of planguard's that is about to change something.
void refuse_if_confined(std::string_view command);

struct ConfinementReport {
  /// The kernel confines the shell. Otherwise it is limited to a list, refused or left alone.
  bool confined = false;
  /// One line: what a planning agent's shell gets here, and by which means.
  std::string summary;
  /// Such as a `shell.writable` entry that has no effect.
  std::vector<std::string> warnings;
};

/// For `doctor`: tries the confinement of the working directory's project in a child process.
ConfinementReport describe_confinement();

/// `planguard exec -- CMD...`, given the words after `exec`. Returns, or throws, only if the command was not
/// run.
int run_exec(const std::vector<std::string>& words);

/// `planguard-shell -c SCRIPT` or `planguard-shell SCRIPT`, given the words after the program's name.
int run_shell(const std::vector<std::string>& words);

}  // namespace planguard
