#include "guard/front/shell/launch.hpp"

#include <cerrno>
#include <cstring>

#include "guard/app/shell/decision.hpp"
#include "guard/front/output/output.hpp"
#include "guard/hosts/claude/prefix.hpp"
#include "guard/sandbox/confine.hpp"
#include "guard/sandbox/enclosure.hpp"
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
  print_note("planguard: " + printable(line));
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

ShellRequest stated_request(const std::string& script) {
  return {.session = environment_variable(k_session_variable).value_or(""),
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

/// As Claude Code's prefix, which every command passes in every mode.
int run_for_session(const std::string& script) {
  if (is_claude_helper(script)) {
    return run_plainly({k_plain_shell, "-c", script});
  }
  return launch({.kind = ShellKind::by_session,
                 .session = environment_variable("CLAUDE_CODE_SESSION_ID").value_or(""),
                 .directory_report = directory_report_file(script)},
                {real_shell(), "-c", script});
}

}  // namespace

int run_exec(const Words& words) {
  const bool separated = !words.empty() && words[0] == "--";
  const Words command(words.begin() + (separated ? 1 : 0), words.end());
  if (command.empty() || (!separated && command[0].starts_with('-'))) {
    throw Error(ErrorCode::invalid_argument,
                "exec takes a command and no options. Write it as in `planguard exec -- git status`");
  }
  std::string script;
  for (const std::string& word : command) {
    script += shell_quoted(word) + ' ';
  }
  return launch(stated_request(script), command);
}

int run_shell(const Words& words) {
  const bool flagged = words.size() >= 2 && words[0] == "-c";
  if (!flagged && (words.size() != 1 || words[0].starts_with('-'))) {
    throw Error(ErrorCode::invalid_argument,
                "planguard-shell takes one script. Write it as in `planguard-shell -c 'git status'`");
  }
  const std::string& script = words[flagged ? 1 : 0];
  if (environment_variable(k_shell_mode_variable) == "session") {
    return run_for_session(script);
  }
  Words command = {real_shell(), "-c"};
  command.insert(command.end(), words.begin() + (flagged ? 1 : 0), words.end());
  return launch(stated_request(script), command);
}

}  // namespace planguard
