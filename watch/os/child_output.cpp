#include "watch/os/child_output.hpp"

#include <poll.h>
#include <unistd.h>

#include "watch/os/clock.hpp"
#include "watch/os/spawn.hpp"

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

}  // namespace planguard
