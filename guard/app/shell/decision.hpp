#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace planguard {

enum class ShellKind {
  read_only,
  /// On the scratch layer, where the policy and the system allow.
  planner,
  /// Under the path rules of `agent`, else of the session's. One with Plan's limits gets a planner's shell.
  enforced,
  /// Whatever the session's stored mode calls for. The hook has judged the command.
  by_session,
};

struct ShellRequest {
  ShellKind kind = ShellKind::read_only;
  /// Its project and its plan are guarded wherever the command starts. May be empty.
  std::string session;
  std::string agent;
  /// A folder of the session's project, which counts where the store does not know the session.
  std::string folder;
  /// The command as a shell would be given it.
  std::string script;
  /// The agent's part of it, where the host adds to that; else empty. Only for the scratch layer and the
  /// hints.
  std::string agents_part;
  /// A new file to which the host has the command write its final directory; or empty.
  std::string directory_report;
};

/// Takes one line for whoever reads the command's errors.
using Tell = std::function<void(std::string_view)>;

/// Puts on this process the limits under which the command must run, or throws if it must not run. May return
/// in a child process.
void prepare_shell(const ShellRequest& request, const Tell& tell);

}  // namespace planguard
