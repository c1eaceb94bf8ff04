#include "guard/front/shell/launch.hpp"

#include <cerrno>
#include <cstring>
#include <utility>

#include "guard/app/shell/decision.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "guard/sandbox/confine.hpp"
#include "guard/sandbox/enclosure.hpp"
#include "guard/sandbox/keeper.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

using Words = std::vector<std::string>;

constexpr const char* k_plain_shell = "/bin/sh";

void tell(std::string_view line) {
  write_keepers_line("planguard: " + printable(line));
}

/// Returns a shell's status for a command that cannot be run.
int run_plainly(const Words& words) {
  const int error = become(words);
  tell(fmt::format("cannot run {}: {}", words[0], std::strerror(error)));
  return error == ENOENT ? 127 : 126;
}

int launch(const ShellRequest& request, const Words& words) {
  prepare_shell(request, tell);
  return run_plainly(words);
}

ShellRequest stated_request(ShellKind kind, const std::string& script) {
  return {.kind = kind,
          .session = environment_variable(k_session_variable).value_or(""),
          .folder = environment_variable(k_project_variable).value_or(""),
          .script = script};
}

std::string real_shell() {
  for (const char* variable : {k_real_shell_variable, "SHELL"}) {
    const auto shell = environment_variable(variable);
    if (shell && file_name_of(*shell) != k_shell_name && !is_own_binary(*shell)) {
      return *shell;
    }
  }
  return k_plain_shell;
}

/// As a host's prefix, which every command passes in every mode.
int run_for_session(const std::string& script) {
  const PrefixedScript prefixed = read_prefixed_script(script);
  if (!prefixed.is_agents) {
    return run_plainly({k_plain_shell, "-c", script});
  }
  return launch({.kind = ShellKind::by_session,
                 .session = session_in_environment(),
                 .script = script,
                 .agents_part = prefixed.command,
                 .directory_report = prefixed.directory_report},
                {real_shell(), "-c", script});
}

}  // namespace

int run_exec(const ExecRequest& exec) {
  std::string script;
  for (const std::string& part : exec.command) {
    script += shell_quoted(part) + ' ';
  }
  ShellRequest request = stated_request(!exec.agent.empty() ? ShellKind::enforced
                                        : exec.scratch      ? ShellKind::planner
                                                            : ShellKind::read_only,
                                        script);
  request.agent = exec.agent;
  request.session = exec.session.value_or(request.session);
  return launch(request, exec.command);
}

int run_shell(const Words& words) {
  const bool flagged = words.size() >= 2 && words[0] == "-c";
  if (!flagged && (words.size() != 1 || words[0].starts_with('-'))) {
    throw Error(ErrorCode::invalid_argument,
                "planguard-shell takes one script. Write it as in `planguard-shell -c 'git status'`");
  }
  const std::string& script = words[flagged ? 1 : 0];
  const auto mode = environment_variable(k_shell_mode_variable);
  if (mode == "session") {
    return run_for_session(script);
  }
  Words command = {real_shell(), "-c"};
  command.insert(command.end(), words.begin() + (flagged ? 1 : 0), words.end());
  return launch(stated_request(mode == "enforce" ? ShellKind::enforced : ShellKind::planner, script),
                command);
}

}  // namespace planguard
