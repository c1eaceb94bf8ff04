#include "guard/sandbox/linux/signals.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace planguard {

CaughtSignals::CaughtSignals() {
  sigset_t watched;
  sigfillset(&watched);
  for (const int number : {SIGTSTP, SIGTTIN, SIGTTOU}) {
    sigdelset(&watched, number);
  }
  sigprocmask(SIG_BLOCK, &watched, &m_inherited_mask);
  m_inherited_action = std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the status would be lost.
  m_signals = Fd(signalfd(-1, &watched, SFD_CLOEXEC));
  if (!m_signals) {
    throw system_failure("watch", "signals");
  }
}

std::optional<signalfd_siginfo> CaughtSignals::take() const {
  signalfd_siginfo signal{};
  return read(m_signals.get(), &signal, sizeof signal) == sizeof signal ? std::optional(signal)
                                                                        : std::nullopt;
}

void CaughtSignals::release_below(pid_t parent) const {
  if (prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) != 0 || getppid() != parent) {
    std::raise(SIGKILL);
  }
  std::signal(SIGCHLD, m_inherited_action);
  sigprocmask(SIG_SETMASK, &m_inherited_mask, nullptr);
}

void pass_on(const signalfd_siginfo& signal, pid_t command) {
  const int number = static_cast<int>(signal.ssi_signo);
  // The terminal, and the command's own `kill 0`, signal the whole process group.
  const bool has_it = static_cast<pid_t>(signal.ssi_pid) == command ||
                      (signal.ssi_code == SI_KERNEL && number != SIGHUP && number != SIGALRM);
  if (number != SIGCHLD && !has_it) {
    kill(command, number);
  }
}

void end_as(int status) {
  if (WIFSIGNALED(status)) {
    prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);  // The core, if any, is the command's.
    std::signal(WTERMSIG(status), SIG_DFL);
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(status));
    sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
    std::raise(WTERMSIG(status));
  }
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

}  // namespace planguard
