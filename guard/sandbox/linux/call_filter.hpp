#pragma once

#include <span>

#include "watch/os/file.hpp"

// Without mounts, seccomp stands between a command and the changes that Landlock does not see.
namespace planguard {

constexpr int k_no_argument = -1;

/// A system call that changes a file without opening it for writing, and which of its arguments name the
/// file.
struct FileCall {
  /// Negative where this architecture lacks the call.
  int number;
  /// The file itself, or the folder at which the path starts.
  int descriptor = k_no_argument;
  int path = k_no_argument;
  /// Holds AT_SYMLINK_NOFOLLOW or AT_EMPTY_PATH.
  int flags = k_no_argument;
  bool follows_links = true;
};

std::span<const FileCall> file_calls();

/// Makes each of `file_calls()`, in this process and its descendants, wait for an answer on the descriptor
/// that is returned. Returns none, and changes nothing, if the kernel refuses, as it does below another
/// listener.
Fd hold_file_calls();

/// Makes each of `file_calls()` fail wherever it points, but for setting the times of an open file, as
/// `touch` does.
void refuse_file_calls();

}  // namespace planguard
