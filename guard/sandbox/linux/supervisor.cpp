#include "guard/sandbox/linux/supervisor.hpp"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "guard/sandbox/linux/descriptors.hpp"
#include "guard/sandbox/linux/held_call.hpp"
#include "guard/sandbox/linux/signals.hpp"

namespace planguard {
namespace {

[[noreturn]] void supervise(pid_t child, int listener, const CaughtSignals& signals,
                            const Boundary& boundary) {
  // Then the command's streams end when it closes them, and "/dev/stdin" in a held call leads nowhere.
  let_go_of_inherited_descriptors();
  std::array<pollfd, 2> sources{{{listener, POLLIN, 0}, {signals.descriptor(), POLLIN, 0}}};
  while (true) {
    if (poll(sources.data(), sources.size(), -1) <= 0) {
      continue;
    }
    if ((sources[0].revents & POLLIN) != 0) {
      answer_held_call(listener, boundary);
    }
    if (const auto signal = (sources[1].revents & POLLIN) != 0 ? signals.take() : std::nullopt) {
      pass_on(*signal, child);
      if (int status = 0; waitpid(child, &status, WNOHANG) == child) {
        end_as(status);
      }
    }
  }
}

}  // namespace

void continue_under_supervision(Fd listener, const Boundary& boundary) {
  const CaughtSignals signals;
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) {
    throw system_failure("start", "the confined command");
  }
  if (child > 0) {
    supervise(child, listener.get(), signals, boundary);
  }
  signals.release_below(parent);
}

}  // namespace planguard
