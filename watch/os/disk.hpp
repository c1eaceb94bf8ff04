#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "watch/os/file.hpp"

// What the store needs of a file system beyond reading and writing. An absent file is an answer; any other
// failure is an `Error`.
namespace planguard {

/// Nothing if another process holds the folder's lock. It lasts as long as the descriptor.
std::optional<Fd> try_to_lock_folder(const std::string& folder);

/// Creates the file for its owner alone, or empties it.
void make_empty_private_file(const std::string& path);
/// Returns once the file, or the folder's list of names, is on the disk.
void sync_to_disk(const std::string& path);

/// False if the disk or the user's quota has less room than that. Leaves nothing behind.
bool has_room(const std::string& folder, size_t bytes);
/// False only where its owner and mode forbid it, and not for a read-only mount.
bool permissions_allow_writing(const std::string& path);

struct DiskEntry {
  enum class Kind { file, folder, link, other };

  Kind kind = Kind::other;
  size_t size = 0;
  /// The inode and the birth time, which a rename keeps and a copy does not. Empty where the file system has
  /// no birth times, because inode numbers alone are used again.
  std::string identity;
  /// To the nanosecond; empty where times are coarser.
  std::string modified;
  /// Changes whenever the file does.
  std::string stamp;
  /// File times tick coarsely, so a file that changed just now could change again and keep its stamp.
  bool settled = false;
  /// When it was made, in epoch milliseconds; without birth times, when it last changed.
  int64_t made = 0;
};

/// As `DiskEntry::settled`, for a file that last changed then.
bool has_settled(int64_t changed_ns);

enum class Links { keep, follow };

/// Nothing if it is absent.
std::optional<DiskEntry> disk_entry(const std::string& path, Links links = Links::keep);

}  // namespace planguard
