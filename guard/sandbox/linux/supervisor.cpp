#include "guard/sandbox/linux/supervisor.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "guard/sandbox/linux/held_call.hpp"

namespace planguard {
namespace {

/// All but those of job control, which stop this process along with the child.
sigset_t signals_to_watch() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int number : {SIGTSTP, SIGTTIN, SIGTTOU}) {
    sigdelset(&signals, number);
  }
  return signals;
}

[[noreturn]] void end_as(int status) {
  if (WIFSIGNALED(status)) {
    prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);  // The core, if any, is the child's.
    std::signal(WTERMSIG(status), SIG_DFL);
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(status));
    sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
    std::raise(WTERMSIG(status));
  }
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

void take_signal(int signals, pid_t child) {
  signalfd_siginfo signal{};
  if (read(signals, &signal, sizeof signal) != sizeof signal) {
    return;
  }
  const int number = static_cast<int>(signal.ssi_signo);
  // The terminal, and the child's own `kill 0`, signal the whole process group.
  const bool child_has_it = static_cast<pid_t>(signal.ssi_pid) == child ||
                            (signal.ssi_code == SI_KERNEL && number != SIGHUP && number != SIGALRM);
  int status = 0;
  if (number != SIGCHLD && !child_has_it) {
    kill(child, number);
  } else if (waitpid(child, &status, WNOHANG) == child) {
    end_as(status);
  }
}

/// Then the command's streams end when it closes them, and "/dev/stdin" in a held call leads nowhere.
void close_all_but(int first, int second) {
  const auto [low, high] = std::minmax(first, second);
  for (int descriptor = 0; descriptor < high; ++descriptor) {
    if (descriptor != low) {
      close(descriptor);
    }
  }
  close_range(high + 1, ~0U, 0);
}

[[noreturn]] void supervise(pid_t child, int listener, int signals, const Boundary& boundary) {
  close_all_but(listener, signals);
  std::array<pollfd, 2> sources{{{listener, POLLIN, 0}, {signals, POLLIN, 0}}};
  while (true) {
    if (poll(sources.data(), sources.size(), -1) <= 0) {
      continue;
    }
    if ((sources[0].revents & POLLIN) != 0) {
      answer_held_call(listener, boundary);
    }
    if ((sources[1].revents & POLLIN) != 0) {
      take_signal(signals, child);
    }
  }
}

}  // namespace

void continue_under_supervision(Fd listener, const Boundary& boundary) {
  const sigset_t watched = signals_to_watch();
  sigset_t inherited_mask;
  sigprocmask(SIG_BLOCK, &watched, &inherited_mask);
  const auto inherited_action =
      std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the status would be lost.
  const Fd signals(signalfd(-1, &watched, SFD_CLOEXEC));
  const pid_t parent = getpid();
  const pid_t child = signals ? fork() : -1;
  if (child < 0) {
    throw system_failure("start", "the confined command");
  }
  if (child > 0) {
    supervise(child, listener.get(), signals.get(), boundary);
  }
  // SIGKILL cannot be passed on.
  if (prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) != 0 || getppid() != parent) {
    std::raise(SIGKILL);
  }
  std::signal(SIGCHLD, inherited_action);
  sigprocmask(SIG_SETMASK, &inherited_mask, nullptr);
}

}  // namespace planguard
