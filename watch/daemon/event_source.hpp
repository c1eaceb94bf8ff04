#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "watch/os/file_events.hpp"

struct uv_loop_s;

namespace planguard {

/// Where hints come from.
class EventSource {
 public:
  virtual ~EventSource() = default;

  virtual std::string_view name() const = 0;
  /// Whether it reports every change to a watched folder, or else its loss. If not, the watcher also polls.
  virtual bool is_complete() const = 0;
  /// Watches the folders that have these paths now, and no others.
  virtual Arming arm(const WatchList& folders) = 0;
};

/// Null where the system has no inotify to give.
std::unique_ptr<EventSource> make_inotify_source(uv_loop_s& loop, HintListener listener);
std::unique_ptr<EventSource> make_portable_source(uv_loop_s& loop, HintListener listener);

}  // namespace planguard
