// Without a queue, callers use libuv's file events or poll.
#include "watch/os/inotify.hpp"

#include <poll.h>

#include "watch/os/clock.hpp"

// NOLINTBEGIN(readability-convert-member-functions-to-static): the header serves both back ends.
namespace planguard {

Inotify::Inotify() = default;

Arming Inotify::arm(const WatchList& /*folders*/) {
  return {.problem = "this system has no inotify"};
}

void Inotify::read(const HintListener& /*listener*/) {}

Inotify::Wakening Inotify::wait(std::chrono::microseconds patience, int output) const {
  sleep_for(patience);
  pollfd wanted{output, POLLOUT, 0};  // Some systems report nothing unless an event is asked for.
  return poll(&wanted, 1, 0) > 0 && (wanted.revents & (POLLERR | POLLHUP)) != 0 ? Wakening::reader_gone
                                                                                : Wakening::timeout;
}

}  // namespace planguard
// NOLINTEND(readability-convert-member-functions-to-static)
