#include "watch/daemon/handoff/supervised_command.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "watch/daemon/spawn.hpp"

namespace planguard {
namespace {

/// A file in memory rather than a pipe, so that no size of input can block the writer.
Fd readable_text(const std::string& text) {
  Fd file(memfd_create("handoff", MFD_CLOEXEC));
  if (!file || !write_all(file.get(), text) || lseek(file.get(), 0, SEEK_SET) != 0) {
    throw system_failure("prepare", "the command's input");
  }
  return file;
}

[[noreturn]] void be_sentinel(int lifeline, int claim) {
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  if (setpgid(0, 0) == 0 && dup2(lifeline, STDIN_FILENO) >= 0 && dup2(claim, STDOUT_FILENO) >= 0) {
    closefrom(STDERR_FILENO);
    char ignored = 0;
    while (read(STDIN_FILENO, &ignored, 1) < 0 && errno == EINTR) {
    }
    kill(0, SIGKILL);
  }
  _exit(1);
}

void reap(pid_t child) {
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace

SupervisedCommand::SupervisedCommand(const std::vector<std::string>& argv, const std::string& directory,
                                     const std::string& input, const Fd& output, const Fd& claim) {
  const Fd text = readable_text(input);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw system_failure("start", argv.front());
  }
  const Fd far_end(ends[0]);
  m_lifeline = Fd(ends[1]);
  m_sentinel = fork();
  if (m_sentinel < 0) {
    throw system_failure("start", argv.front());
  }
  if (m_sentinel == 0) {
    be_sentinel(far_end.get(), claim.get());
  }
  setpgid(m_sentinel, m_sentinel);  // Here too, because either side may run first.
  try {
    m_command = spawn({argv, directory, text.get(), output.get(), m_sentinel});
  } catch (...) {
    end();
    throw;
  }
}

SupervisedCommand::~SupervisedCommand() {
  end();
}

std::optional<int> SupervisedCommand::status() {
  if (int status = 0; !m_status && waitpid(m_command, &status, WNOHANG) == m_command) {
    m_status = status;
  }
  return m_status;
}

void SupervisedCommand::end() noexcept {
  // Neither process has been reaped, so neither number can belong to another.
  kill(m_status == 0 ? m_sentinel : -m_sentinel, SIGKILL);
  if (m_command != 0 && !m_status && kill(m_command, SIGKILL) == 0) {  // It may have left the group.
    reap(m_command);
  }
  reap(m_sentinel);
}

}  // namespace planguard
