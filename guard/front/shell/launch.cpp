#include "guard/front/shell/launch.hpp"

#include <cerrno>
#include <cstring>
#include <utility>

#include "guard/app/shell/decision.hpp"
#include "guard/hosts/claude/prefix.hpp"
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

Error exec_misuse(std::string_view problem) {
  return {ErrorCode::invalid_argument,
          fmt::format("{}. Write it as in `planguard exec [--scratch] -- git status`", problem)};
}

/// Of "--name=VALUE", or of "--name VALUE", for which it moves `word` on.
std::string option_value(Words::const_iterator& word, Words::const_iterator end) {
  const std::string option = *word;
  const size_t equals = option.find('=');
  std::string value = equals != std::string::npos ? option.substr(equals + 1)
                      : word + 1 != end           ? *++word
                                                  : "";
  if (value.empty() || value.starts_with("--")) {
    throw exec_misuse(fmt::format("{} needs a value", option.substr(0, equals)));
  }
  return value;
}

}  // namespace

int run_exec(const Words& words) {
  ShellRequest request = stated_request(ShellKind::read_only, "");
  auto word = words.begin();
  for (; word != words.end() && word->starts_with('-') && *word != "--"; ++word) {
    const std::string name = word->substr(0, word->find('='));
    if (*word == "--scratch") {
      request.kind = ShellKind::planner;
    } else if (name == "--agent") {
      request.agent = option_value(word, words.end());
    } else if (name == "--session") {
      request.session = option_value(word, words.end());
    } else {
      throw exec_misuse(fmt::format("exec has no option {}", name));
    }
  }
  const Words command(word + (word != words.end() && *word == "--" ? 1 : 0), words.end());
  if (command.empty()) {
    throw exec_misuse("exec takes a command");
  }
  if (!request.agent.empty() && std::exchange(request.kind, ShellKind::enforced) == ShellKind::planner) {
    throw exec_misuse("exec takes --scratch or --agent, not both");
  }
  for (const std::string& part : command) {
    request.script += shell_quoted(part) + ' ';
  }
  return launch(request, command);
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
