#include "watch/os/child_output.hpp"

#include <poll.h>
#include <unistd.h>

#include <csignal>

#include "watch/os/clock.hpp"
#include "watch/os/process.hpp"
#include "watch/os/spawn.hpp"
#include "watch/os/system.hpp"

namespace planguard {

Fd start_with_output(const Launch& launch) {
  Pipe output = make_pipe();
  spawn(launch, {-1, output.writing.get(), output.writing.get()}, k_new_session);
  return std::move(output.reading);
}

std::string read_first_line(const Fd& output, std::chrono::milliseconds patience) {
  const Instant deadline = instant_now() + patience;
  std::string line;
  for (char letter = 0;; line += letter) {
    const auto left = std::chrono::ceil<Milliseconds>(deadline - instant_now()).count();
    pollfd wanted{output.get(), POLLIN, 0};
    if (left <= 0 || poll(&wanted, 1, static_cast<int>(left)) <= 0 || read(output.get(), &letter, 1) != 1 ||
        letter == '\n') {
      return line;
    }
  }
}

ForkedWork::ForkedWork(const std::function<std::string()>& work) {
  Pipe pipe = make_pipe();
  keep_statuses_of_children();
  m_pid = fork();
  if (m_pid < 0) {
    throw system_failure("start", "a process");
  }
  m_output = std::move(pipe.reading);
  if (m_pid == 0) {
    m_output = Fd();
    std::signal(SIGINT, SIG_IGN);
    std::signal(SIGTERM, SIG_IGN);
    try {
      exit_at_once(write_all(pipe.writing.get(), work()) ? 0 : 1);
    } catch (...) {
      exit_at_once(1);
    }
  }
}

bool ForkedWork::finish() const {
  return wait_for_child(m_pid).code == 0;
}

}  // namespace planguard
