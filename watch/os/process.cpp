#include "watch/os/process.hpp"

#include <poll.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "policy/base/text.hpp"
#include "watch/os/system.hpp"

namespace planguard {

int own_pid() {
  return getpid();
}

int parent_pid() {
  return getppid();
}

unsigned own_user_id() {
  return geteuid();
}

Uninterrupted::Uninterrupted() {
  sigset_t requests;
  sigemptyset(&requests);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP}) {
    sigaddset(&requests, signal);
  }
  pthread_sigmask(SIG_BLOCK, &requests, &m_before);
}

Uninterrupted::~Uninterrupted() {
  pthread_sigmask(SIG_SETMASK, &m_before, nullptr);
}

void survive_closed_pipes() {
  std::signal(SIGPIPE, SIG_IGN);
}

void survive_file_size_limit() {
  std::signal(SIGXFSZ, SIG_IGN);
}

void on_crash_or_alarm(void (*handler)(int)) {
  for (const int fatal : {SIGALRM, SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE}) {
    std::signal(fatal, handler);
  }
}

void set_alarm(std::chrono::microseconds delay) {
  const itimerval timer{{}, {delay.count() / 1'000'000, static_cast<suseconds_t>(delay.count() % 1'000'000)}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

void exit_at_once(int status) {
  _exit(status);
}

OtherProcess::OtherProcess(int pid) : m_pid(pid), m_handle(process_handle(pid)) {}

void OtherProcess::send(int signal) const {
  if (!send_signal(m_handle, m_pid, signal) && errno != ESRCH) {
    throw system_failure("stop", fmt::format("process {}", m_pid));
  }
}

void OtherProcess::ask_to_end() const {
  send(SIGTERM);
  send(SIGCONT);
}

void OtherProcess::force_to_end() const {
  send(SIGKILL);
}

bool OtherProcess::has_ended(std::chrono::milliseconds patience) const {
  pollfd ended{m_handle.get(), POLLIN, 0};
  return poll(&ended, 1, static_cast<int>(patience.count())) > 0 ||
         (!m_handle && kill(m_pid, 0) != 0 && errno == ESRCH);
}

}  // namespace planguard
