#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>

#include "watch/os/file.hpp"
#include "watch/os/file_events.hpp"

struct inotify_event;

namespace planguard {

/// Linux only. Passes on a bufferful of the events that wait in a queue. False if there were none.
bool read_inotify_events(const Fd& queue, const std::function<void(const inotify_event&)>& listener);

/// An inotify queue, read directly because libuv hides overflow and the end of a write.
class Inotify {
 public:
  Inotify();

  /// Readable when there are events. Negative if the system has no queue to give.
  int descriptor() const { return m_queue.get(); }
  /// Watches the folders that have these paths now, and no others.
  Arming arm(const WatchList& folders);
  /// Passes on waiting events, and never blocks.
  void read(const HintListener& listener);

  enum class Wakening { timeout, events, reader_gone };
  /// Also ends once nobody reads from the descriptor `output`. It may time out early.
  Wakening wait(std::chrono::microseconds patience, int output) const;

 private:
  /// By watch number, since one folder can have several paths.
  using Watches = std::map<int, WatchList>;

  Fd m_queue;
  Watches m_watches;
};

}  // namespace planguard
