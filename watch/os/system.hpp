#pragma once

#include <spawn.h>
#include <sys/stat.h>

#include <cstdint>
#include <string>

#include "watch/os/file_info.hpp"

// What this folder needs and POSIX lacks. linux/ and posix/ each supply it, as they do `own_executable`,
// `process_info`, `release_free_memory`, `has_room`, `Inotify` and `writers_of`.
namespace planguard {

struct DatedInfo {
  FileInfo info;
  /// When the file was made, in epoch nanoseconds; 0 where the system does not tell.
  int64_t born_ns = 0;
};

std::optional<DatedInfo> dated_info(const std::string& path, bool follow_link);
// For both back ends.
FileInfo info_from(const struct stat& status);
int64_t nanoseconds_of(const timespec& time);

/// False, with errno set, if it failed: EEXIST if `to` was there. `from` may remain as a second name.
bool rename_unless_taken(const std::string& from, const std::string& to);
/// `fsync`, where that reaches the disk. False, with errno set, if it failed.
bool flush_to_disk(const Fd& file);
/// Empty, with errno set, if none could be made.
Fd nameless_file();

/// The programs that may show a URL on this user's desktop, parted by colons. Empty if there is no desktop.
const char* url_openers(bool has_display);

/// Closes `first` and all above it. For a forked child.
void close_descriptors(int first);
void close_descriptors_in_child(posix_spawn_file_actions_t& actions, int first);

/// Readable once the process has ended. Empty if the system has no such thing.
Fd process_handle(int pid);
/// By the handle, if there is one. False, with errno set, if it failed.
bool send_signal(const Fd& handle, int pid, int signal);

}  // namespace planguard
