#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "watch/daemon/timings.hpp"

namespace planguard {

/// What tells a finished save from one that is under way.
struct FileState {
  enum class Writer { none, present, unknown };

  /// `file_stamp`; nothing if the file is absent.
  std::optional<std::string> stamp;
  bool empty = false;
  /// Since it was last modified.
  Milliseconds age = Milliseconds::max();
  /// Whether any process has it open for writing. Unknown for another user's file and on some file systems.
  Writer writer = Writer::none;
};

FileState state_of_file(const std::string& path);

/// Tells a file from one that took its name.
struct FileIdentity {
  uint64_t device = 0;
  uint64_t inode = 0;

  bool operator==(const FileIdentity&) const = default;
};

/// Follows links. Nothing if it is absent.
std::optional<FileIdentity> identity_of(const std::string& path);

}  // namespace planguard
