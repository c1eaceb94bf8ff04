#include "watch/os/command.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/spawn.hpp"

namespace planguard {
namespace {

/// The reading ends of a child's two outputs.
class OutputReader {
 public:
  OutputReader(const Fd& out, const Fd& err) : m_ends{{{out.get(), POLLIN, 0}, {err.get(), POLLIN, 0}}} {}

  bool at_end() const { return m_ends[0].fd < 0 && m_ends[1].fd < 0; }

  /// False if nothing happened within `patience`.
  bool read_some(Captured& into, Milliseconds patience) {
    if (poll(m_ends.data(), m_ends.size(), static_cast<int>(patience.count())) <= 0) {
      return false;
    }
    read_from(m_ends[0], into.out);
    read_from(m_ends[1], into.err);
    return true;
  }

 private:
  static void read_from(pollfd& end, std::string& text) {
    if (end.revents == 0) {
      return;
    }
    std::array<char, 65536> chunk;
    if (const ssize_t count = read(end.fd, chunk.data(), chunk.size()); count > 0) {
      text.append(chunk.data(), count);
    } else if (count == 0 || errno != EINTR) {
      end.fd = -1;
    }
  }

  std::array<pollfd, 2> m_ends;
};

class IgnoredSignal {
 public:
  explicit IgnoredSignal(int signal) : m_signal(signal), m_handler(std::signal(signal, SIG_IGN)) {}
  IgnoredSignal(const IgnoredSignal&) = delete;
  IgnoredSignal& operator=(const IgnoredSignal&) = delete;
  ~IgnoredSignal() { std::signal(m_signal, m_handler); }

 private:
  int m_signal;
  void (*m_handler)(int);
};

}  // namespace

Captured run_and_capture(const Launch& launch, const Capture& capture) {
  const Fd input = capture.input.empty() ? Fd() : readable_text(capture.input);
  Pipe out = make_pipe();
  Pipe err = make_pipe();
  const int child = spawn(launch, {input.get(), out.writing.get(), err.writing.get()}, k_new_session);
  out.writing = Fd();
  err.writing = Fd();

  Captured result;
  OutputReader reader(out.reading, err.reading);
  const Instant deadline = instant_now() + capture.timeout;
  const auto too_much = [&] { return std::max(result.out.size(), result.err.size()) > capture.limit; };
  const auto may_go_on = [&] { return instant_now() < deadline && !too_much(); };
  // Not simply until the pipes close: what it leaves in the background may keep them open.
  std::optional<ExitStatus> status;
  // A program mostly ends within microseconds of closing its outputs.
  std::chrono::microseconds pause{30};
  while (may_go_on() && !(status = status_of_child(child))) {
    if (reader.at_end()) {
      sleep_for(pause);
      pause = std::min<std::chrono::microseconds>(pause * 3 / 2, Milliseconds(5));
    } else {
      reader.read_some(result, Milliseconds(20));
    }
  }
  while (may_go_on() && reader.read_some(result, Milliseconds(0))) {
  }
  if (!status) {
    kill(-child, SIGKILL);
    status = wait_for_child(child);
    result.timed_out = true;
  }
  if (too_much()) {
    throw Error(ErrorCode::limit, fmt::format("{} printed more than the limit of {}", launch.argv.front(),
                                              size_in_words(capture.limit)));
  }
  result.status = status->code;
  return result;
}

ExitStatus run_on_terminal(const Launch& launch) {
  const IgnoredSignal interrupt(SIGINT);
  const IgnoredSignal quit(SIGQUIT);
  return wait_for_child(spawn(launch, {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}, k_own_group));
}

int start_detached(const Launch& launch) {
  return spawn(launch, {-1, -1, -1}, k_new_session);
}

}  // namespace planguard
