#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "guard/sandbox/boundary.hpp"
#include "watch/os/file.hpp"

// The folders that overlayfs writes, seen from outside a mount. Nothing here follows a link.
namespace planguard {

/// Nothing if it is absent or out of reach.
std::optional<struct stat> look_at_entry(const std::string& path);
bool is_plain_folder(const std::string& path);
Fd open_plain_folder(const std::string& path);
bool is_still_at(const Fd& handle, const std::string& path);
/// Makes the folder its owner's to change, as tools leave some read-only.
void open_to_owner(const std::string& folder, const struct stat& info);

inline int64_t nanoseconds_of(const statx_timestamp& time) {
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

/// Sorted. Empty if it cannot be read.
std::vector<std::string> names_in_folder(const std::string& folder);
/// Also opens the folder to its owner.
std::vector<std::string> names_in_layer(const std::string& folder);

/// It stands for a removal.
bool is_whiteout(const struct stat& entry);
/// The folder was removed and made anew, so it hides what lies beneath.
bool is_opaque(const std::string& folder);
/// Returns as a system call does.
int set_opaque(const std::string& folder, bool opaque);

/// The `.gitignore` that counts for a folder of the worktree. A new folder may ignore itself, as the caches
/// of pytest and mypy do. A command has no say over the rest.
std::string ignore_file_of(const Layer& layer, const std::string& folder);

/// The bytes that it takes on the disk.
uint64_t size_of_tree(const std::string& path);

/// As much of it as can be removed.
void discard_tree(const std::string& path);

}  // namespace planguard
