#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "watch/os/file.hpp"

// Working on a file in place. No opening waits for the other end of a FIFO, and a failure throws.
namespace planguard {

/// Empty if it is absent. It may be a folder, for `lock_file`.
Fd open_to_read(const std::string& path);
/// Creates it, for this user alone, if it is absent.
Fd open_to_update(const std::string& path);
/// As `open_to_update`, but each write goes to the end, and a link is refused.
Fd open_to_append(const std::string& path);

/// Fewer than `size` bytes only at the file's end.
std::string read_at(const Fd& file, uint64_t offset, size_t size);
/// False, with errno set, if not all of it was written.
bool write_at(const Fd& file, uint64_t offset, std::string_view bytes);
/// False, with errno set, if it keeps its size.
bool resize_file(const Fd& file, uint64_t size);

// An exclusive lock on a file or folder, which lasts until the last copy of the descriptor is closed.
/// Waits for it.
void lock_file(const Fd& file);
/// False if it is taken.
bool try_lock_file(const Fd& file);

/// A lock on the start of a file. It belongs to a process, which loses it on closing any descriptor of the
/// file. In return, others can ask who has it.
struct RangeLock {
  /// 0 if the process is not visible from here.
  int pid = 0;
  /// 0 stands for the whole file.
  int64_t length = 0;
};

/// False if it is taken.
bool try_lock_range(const Fd& file, int64_t length);
/// Another process's lock, if there is one.
std::optional<RangeLock> range_lock_on(const Fd& file);

}  // namespace planguard
