#pragma once

#include <optional>
#include <string>

#include "watch/store/database.hpp"

namespace planguard {

enum class StoreAccess {
  /// Changes nothing on the disk. A store that does not exist yet reads as empty. The connection may never
  /// see later commits, so open another for those.
  read,
  /// Creates and migrates the store, and syncs each commit. Throws where that is impossible.
  write,
  /// `write` if the store can be written, else `read`: for commands that also work in a confined shell.
  write_if_possible,
  /// `write_if_possible`, but a store that is absent or has an earlier format is only read.
  write_if_current,
};

/// Opens the user's store. `total_wait_ms` bounds all waiting for other processes.
Database open_store(StoreAccess access, std::optional<int> total_wait_ms = std::nullopt);

/// For `Database`.
std::string file_uri(const std::string& path);

}  // namespace planguard
