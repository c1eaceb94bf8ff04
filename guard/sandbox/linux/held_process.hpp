#pragma once

#include <linux/openat2.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace planguard {

/// A descendant whose system call is being held.
class HeldProcess {
 public:
  explicit HeldProcess(int pid) : m_pid(pid) {}

  /// Nothing if it is out of reach, or longer than a path.
  std::optional<std::string> text_at(uint64_t address) const;
  /// Throws if it is out of reach.
  open_how opening_at(uint64_t address) const;
  /// The link in /proc to one of its descriptors, or to its working directory.
  std::string link_to(int descriptor) const;
  /// An absolute path that means to this process what `path` means to that one.
  std::string as_seen(const std::string& path) const;
  /// The absolute path that such arguments name; with no text, the descriptor's own, or a name such as
  /// "pipe:[7]". Throws if it cannot be told.
  std::string path_at(int descriptor, uint64_t address) const;
  /// The same where the descriptor stands for "/", to links and ".." too.
  std::string path_in_root(int descriptor, uint64_t address) const;

 private:
  size_t read_memory(uint64_t address, std::span<char> buffer) const;

  int m_pid;
};

}  // namespace planguard
