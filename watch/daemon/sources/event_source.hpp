#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "watch/daemon/hint.hpp"

struct uv_loop_s;

namespace planguard {

/// What to hear of a folder, as bits, besides its own removal or renaming. A source may report more.
using Interests = unsigned;
/// Entries that appear or go.
constexpr Interests k_names = 1;
/// Files that are closed after writing, or whose attributes change.
constexpr Interests k_saves = 2;
/// Every write.
constexpr Interests k_writes = 4;

using WatchList = std::map<std::string, Interests, std::less<>>;
/// Must not throw.
using HintListener = std::function<void(const std::string& path, Hint hint)>;

struct Arming {
  /// Some folder was not watched like this before, or is gone, so changes in it may have been missed.
  bool changed = false;
  /// Why some folder cannot be watched, with the cure.
  std::string problem;
};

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
