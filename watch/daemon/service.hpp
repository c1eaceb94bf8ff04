#pragma once

#include <optional>
#include <string>

#include "watch/daemon/log/log.hpp"
#include "watch/daemon/timings.hpp"

namespace planguard {

struct ServiceOptions {
  /// It ends by itself when long idle, or when its data folder is gone.
  bool autostarted = false;
  /// Use the portable event source even where inotify is available.
  bool portable = false;
  Timings timings;
  Log::Echo echo;
};

/// Watches `own_root` and the projects that the store knows, until a signal ends it. Takes over from an
/// outdated watcher, and returns false at once if another is running. Throws only while starting.
bool run_service(const ServiceOptions& options, const std::optional<std::string>& own_root);

}  // namespace planguard
