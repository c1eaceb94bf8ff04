#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "watch/daemon/timings.hpp"
#include "watch/os/file_events.hpp"
#include "watch/os/file_info.hpp"

namespace planguard {

/// What tells a finished save from one that is under way.
struct FileState {
  /// `file_stamp`; nothing if the file is absent.
  std::optional<std::string> stamp;
  bool empty = false;
  /// Since it was last modified.
  Milliseconds age = Milliseconds::max();
  /// Whether any process has it open for writing. Unknown for another user's file and on some file systems.
  Writers writer = Writers::none;
};

FileState state_of_file(const std::string& path, const Clock& clock);

}  // namespace planguard
