#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "guard/app/sessions/mode.hpp"
#include "guard/front/cli/output.hpp"
#include "guard/hosts/claude/prefix.hpp"
#include "guard/sandbox/confine.hpp"
#include "guard/sandbox/linux/enclosure.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/shell/read_only_commands.hpp"
#include "watch/os/argv.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/project/project.hpp"

namespace planguard {
namespace {

using Words = std::vector<std::string>;

constexpr const char* k_plain_shell = "/bin/sh";

/// Returns a shell's status for a command that cannot be run.
int become(const Words& words) {
  const std::vector<char*> argv = argv_of(words);
  execvp(argv[0], argv.data());
  const int error = errno;
  print_note(fmt::format("planguard: cannot run {}: {}", printable(words[0]), std::strerror(error)));
  return error == ENOENT ? 127 : 126;
}

struct StoredSession {
  ShellOwner owner;
  bool planning = false;
  std::string doubt;
};

/// Not knowing is not "no": where the store cannot tell, the session counts as planning.
StoredSession look_up_session(const char* variable) {
  const auto id = environment_variable(variable);
  try {
    const auto mode = id ? session_mode(*id) : std::nullopt;
    return mode ? StoredSession{{mode->root, mode->plan_file}, mode->limited} : StoredSession{};
  } catch (const Error& error) {
    return {.planning = true, .doubt = error.what()};
  }
}

ShellOwner stated_owner() {
  ShellOwner owner = look_up_session(k_session_variable).owner;
  const auto folder = environment_variable(k_project_variable);
  if (owner.root.empty() && folder && folder->starts_with('/')) {
    owner.root = find_project_root(*folder);
  }
  return owner;
}

void check_unconfined(ShellConfinement mode, std::string_view script) {
  if (mode == ShellConfinement::require) {
    throw Error(ErrorCode::denied,
                "this kernel has no Landlock, and `shell.confine: require` refuses a shell that cannot be "
                "confined. Enable Landlock, or set `shell.confine: auto` in your user policy");
  }
  if (const auto objection = mode == ShellConfinement::off ? std::nullopt : objection_to_script(script)) {
    throw Error(
        ErrorCode::denied,
        fmt::format(
            "this kernel has no Landlock, so only plainly read-only commands may run, and {}. These may: {}",
            *objection, read_only_command_summary()));
  }
}

/// `script` is `words` as a shell would be given them.
int run_confined(const Boundary& boundary, const Words& words, std::string_view script) {
  if (can_confine_shell()) {
    enclose(boundary);
  } else {
    check_unconfined(boundary.mode, script);
  }
  return become(words);
}

bool is_this_program(const std::string& path) {
  struct stat other {};
  struct stat self {};
  return file_name_of(path) == k_shell_name ||
         (stat(path.c_str(), &other) == 0 && stat("/proc/self/exe", &self) == 0 &&
          other.st_dev == self.st_dev && other.st_ino == self.st_ino);
}

std::string real_shell() {
  for (const char* variable : {k_real_shell_variable, "SHELL"}) {
    if (const auto shell = environment_variable(variable); shell && !is_this_program(*shell)) {
      return *shell;
    }
  }
  return k_plain_shell;
}

/// As Claude Code's prefix, which every command passes in every mode.
int run_for_session(const std::string& script) {
  if (is_claude_helper(script)) {
    return become({k_plain_shell, "-c", script});
  }
  const Words command = {real_shell(), "-c", script};
  const StoredSession session = look_up_session("CLAUDE_CODE_SESSION_ID");
  // Without Landlock the hook has judged the command, which it saw without the host's additions.
  if (!session.planning || !can_confine_shell()) {
    return become(command);
  }
  Boundary boundary = draw_boundary(session.owner);
  if (boundary.mode != ShellConfinement::off) {
    if (!session.doubt.empty()) {
      print_note(fmt::format("planguard: this command runs read-only, as the session may be planning: {}",
                             printable(session.doubt)));
    }
    if (const std::string file = directory_report_file(script); !file.empty()) {
      admit_new_file(boundary, file, working_directory() + '\n');
    }
    enclose(boundary);
  }
  return become(command);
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
  return run_confined(draw_boundary(stated_owner()), command, script);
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
  return run_confined(draw_boundary(stated_owner()), command, script);
}

}  // namespace planguard
