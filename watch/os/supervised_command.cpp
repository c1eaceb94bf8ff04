#include "watch/os/supervised_command.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "watch/os/spawn.hpp"
#include "watch/os/system.hpp"

namespace planguard {
namespace {

[[noreturn]] void be_sentinel(int lifeline, int claim) noexcept {
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  if (setpgid(0, 0) == 0 && dup2(lifeline, STDIN_FILENO) >= 0 && dup2(claim, STDOUT_FILENO) >= 0) {
    close_descriptors(STDERR_FILENO);
    char ignored = 0;
    while (read(STDIN_FILENO, &ignored, 1) < 0 && errno == EINTR) {
    }
    kill(0, SIGKILL);
  }
  _exit(1);
}

void discard_status(pid_t child) {
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace

SupervisedCommand::SupervisedCommand(const Launch& launch, const std::string& input, const Fd& output,
                                     const Fd& claim) {
  const Fd text = readable_text(input);
  Pipe lifeline = make_pipe();
  m_lifeline = std::move(lifeline.writing);
  m_sentinel = fork();
  if (m_sentinel < 0) {
    throw system_failure("start", launch.argv.front());
  }
  if (m_sentinel == 0) {
    be_sentinel(lifeline.reading.get(), claim.get());
  }
  setpgid(m_sentinel, m_sentinel);  // Here too, because either side may run first.
  try {
    m_command = spawn(launch, {text.get(), output.get(), output.get()}, m_sentinel);
  } catch (...) {
    end();
    throw;
  }
}

SupervisedCommand::~SupervisedCommand() {
  end();
}

std::optional<ExitStatus> SupervisedCommand::status() {
  if (!m_status) {
    m_status = status_of_child(m_command);
  }
  return m_status;
}

void SupervisedCommand::end() noexcept {
  // Neither process has been reaped, so neither number can belong to another.
  kill(m_status && m_status->code == 0 ? m_sentinel : -m_sentinel, SIGKILL);
  if (m_command != 0 && !m_status && kill(m_command, SIGKILL) == 0) {  // It may have left the group.
    discard_status(m_command);
  }
  discard_status(m_sentinel);
}

}  // namespace planguard
