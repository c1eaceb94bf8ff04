#pragma once

#include <functional>
#include <map>
#include <string>

// What the system tells of changes to files.
namespace planguard {

/// What an event says of a path. It only decides when to look: the disk decides what is recorded.
enum class Hint {
  /// It appeared, went or changed somehow.
  touched,
  /// Bytes were written, and the close will be reported.
  writing,
  /// A writer closed it, or renamed it into place.
  written,
  /// Events were dropped, so anything may have happened. It comes with no path.
  lost,
};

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

enum class Writers { none, present, unknown };

/// Whether any process has the file open for writing. Unknown for another user's file, and on some systems
/// and file systems.
Writers writers_of(const std::string& path);

}  // namespace planguard
