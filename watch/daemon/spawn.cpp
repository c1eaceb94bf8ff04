#include "watch/daemon/spawn.hpp"
#include "watch/os/argv.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "policy/base/text.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

void redirect(posix_spawn_file_actions_t& actions, int from, int to) {
  if (from >= 0) {
    posix_spawn_file_actions_adddup2(&actions, from, to);
  } else {
    posix_spawn_file_actions_addopen(&actions, to, "/dev/null", O_RDWR, 0);
  }
}

}  // namespace

pid_t spawn(const Launch& launch) {
  const std::vector<char*> argv = argv_of(launch.argv);

  std::string working_directory = "PWD=" + launch.directory;
  std::vector<char*> variables = {working_directory.data()};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    // A Build session that a handoff starts must not take on the mode of the session that started the
    // watcher.
    const std::string_view text = *variable;
    if (!is_one_of(text.substr(0, text.find('=')), {"PWD", "PLANGUARD_AGENT"})) {
      variables.push_back(*variable);
    }
  }
  variables.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  redirect(actions, launch.input, STDIN_FILENO);
  redirect(actions, launch.output, STDOUT_FILENO);
  redirect(actions, launch.output, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawn_file_actions_addchdir_np(&actions, launch.directory.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setpgroup(&attributes, launch.group);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                            (launch.group != 0 ? POSIX_SPAWN_SETPGROUP : POSIX_SPAWN_SETSID));

  pid_t pid = 0;
  const int error = posix_spawnp(&pid, argv.front(), &actions, &attributes, argv.data(), variables.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    errno = error;
    throw system_failure("run", fmt::format("{} in {}", launch.argv.front(), launch.directory));
  }
  return pid;
}

}  // namespace planguard
