#pragma once

#include <optional>
#include <string>

#include "watch/daemon/log.hpp"
#include "watch/daemon/timings.hpp"

namespace planguard {

struct ServiceOptions {
  /// The project to cover besides those that the store knows.
  std::optional<std::string> own_root;
  /// It ends by itself when long idle, or when its data folder is gone.
  bool autostarted = false;
  /// Use the portable event source even where inotify is available.
  bool portable = false;
  Timings timings;
  Log::Echo echo;
};

/// Watches until a signal ends it. Returns false at once if another watcher is running. Throws only while
/// starting.
bool run_service(const ServiceOptions& options);

}  // namespace planguard
