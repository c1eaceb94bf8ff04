#pragma once

#include <linux/seccomp.h>

#include "guard/sandbox/held_change.hpp"
#include "watch/os/file.hpp"

namespace planguard {

/// A system call that changes a file, and what its arguments are.
struct ChangingCall {
  const char* name;
  HeldChange::Kind kind;
  /// A letter for each: `d` a folder's descriptor, or the file's; `p` the path; `D` and `P` the same for the
  /// source; `o` the flags of an open; `m` a new file's mode; `h` a pointer to both; `f` other flags; `-`
  /// anything else.
  std::string_view arguments;
};

/// Null if it is none of those that are held.
const ChangingCall* changing_call(const seccomp_data& call);

/// Makes each such call, in this process and its descendants, wait for an answer on the descriptor that is
/// returned. An open for reading never waits. Returns none, with errno set, if the kernel refuses.
Fd hold_changes();

}  // namespace planguard
