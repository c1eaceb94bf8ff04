#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "guard/sandbox/held_change.hpp"

namespace planguard {

/// The files that a command may make outside what its agent may write, because they are made as passing ones
/// are. A lasting name is judged when the command gives one. Paths are absolute and free of links.
class TemporaryFiles {
 public:
  using Test = std::function<bool(const std::string& path)>;

  /// The command is about to make it.
  void note_folder(const std::string& folder, const HeldChange& change);
  /// Whether the file is temporary: one that `change` is about to make, or one that was admitted before.
  bool admits(const std::string& file, const std::string& top, const HeldChange& change,
              const Test& may_write);
  bool holds(const std::string& file) const { return m_files.contains(file); }
  /// In one that the command made as `mkdtemp` does.
  bool lies_in_temporary_folder(const std::string& file) const;

  /// Caches are in neither list.
  struct LeftOver {
    std::vector<std::string> removed;
    /// New folders that stay because their own `.gitignore` hides them, as a virtual environment's does.
    std::vector<std::string> self_ignoring;
  };
  /// Removes those whose maker has ended, unless they `may_stay` by now. Once no child remains, the temporary
  /// folders go as well.
  LeftOver remove_left_over(const Test& may_stay, bool children_remain);

 private:
  struct Making {
    int process = 0;
    bool is_cache = false;
  };

  /// The temporary folders that may not stay, and all that the command made below them. Parents come first.
  std::vector<std::string> doomed_folders(const Test& may_stay) const;

  std::map<std::string, Making> m_files;
  /// That the command made, and whether each is temporary.
  std::map<std::string, bool, std::less<>> m_folders;
};

}  // namespace planguard
