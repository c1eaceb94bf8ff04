#include "watch/os/spawn.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "policy/base/text.hpp"
#include "watch/os/argv.hpp"
#include "watch/os/system.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it.

namespace planguard {
namespace {

std::vector<std::string> environment_of(const Launch& launch) {
  auto changes = launch.environment;
  if (!launch.directory.empty()) {
    changes.emplace("PWD", launch.directory);
  }
  std::vector<std::string> variables;
  for (char** variable = environ; launch.inherits_environment && *variable != nullptr; ++variable) {
    if (const std::string text = *variable; !changes.contains(text.substr(0, text.find('=')))) {
      variables.push_back(text);
    }
  }
  for (const auto& [name, value] : changes) {
    if (value) {
      variables.push_back(fmt::format("{}={}", name, *value));
    }
  }
  return variables;
}

std::optional<ExitStatus> reap(int pid, int options) {
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(pid, &status, options)) < 0) {
    if (errno != EINTR) {
      throw system_failure("wait for", fmt::format("process {}", pid));
    }
  }
  if (ended == 0) {
    return std::nullopt;
  }
  constexpr int k_signalled = 128;
  return WIFEXITED(status) ? ExitStatus{WEXITSTATUS(status)}
                           : ExitStatus{k_signalled + WTERMSIG(status), WTERMSIG(status)};
}

}  // namespace

void keep_statuses_of_children() {
  struct sigaction present {};
  if (sigaction(SIGCHLD, nullptr, &present) == 0 && present.sa_handler == SIG_IGN) {
    std::signal(SIGCHLD, SIG_DFL);
  }
}

int spawn(const Launch& launch, const std::array<int, 3>& streams, int group) {
  const std::vector<std::string> variables = environment_of(launch);
  const std::string& program = launch.argv.at(0);
  keep_statuses_of_children();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    if (streams.at(stream) >= 0) {
      posix_spawn_file_actions_adddup2(&actions, streams.at(stream), stream);
    } else {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    }
  }
  close_descriptors_in_child(actions, STDERR_FILENO + 1);
  if (!launch.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, launch.directory.c_str());
  }

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setpgroup(&attributes, std::max(group, 0));
  const int grouping = group == k_new_session ? POSIX_SPAWN_SETSID
                       : group == k_own_group ? 0
                                              : POSIX_SPAWN_SETPGROUP;
  posix_spawnattr_setflags(&attributes,
                           static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | grouping));

  pid_t pid = 0;
  const int error = posix_spawnp(&pid, program.c_str(), &actions, &attributes, argv_of(launch.argv).data(),
                                 argv_of(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    const std::string what = launch.directory.empty() ? program : program + " in " + launch.directory;
    errno = error;
    throw system_failure("run", what);
  }
  return pid;
}

ExitStatus wait_for_child(int pid) {
  return reap(pid, 0).value_or(ExitStatus());
}

std::optional<ExitStatus> status_of_child(int pid) {
  return reap(pid, WNOHANG);
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) {
    throw system_failure("create", "a pipe");
  }
  return {Fd(ends[0]), Fd(ends[1])};
}

Fd readable_text(std::string_view text) {
  Fd file = nameless_file();
  if (!file || !write_all(file.get(), text) || lseek(file.get(), 0, SEEK_SET) != 0) {
    throw system_failure("prepare", "the command's input");
  }
  return file;
}

}  // namespace planguard
