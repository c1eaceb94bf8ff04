#pragma once

#include <map>
#include <set>
#include <string>

#include "watch/os/clock.hpp"

namespace planguard {

/// Asks git about each folder once, however many files a command writes there.
class IgnoredFolders {
 public:
  /// The outermost folder above `path` that git ignores, in the worktree at `top`. Empty if there is none, or
  /// if git tracks the file all the same.
  std::string around(const std::string& top, const std::string& path);

 private:
  /// With the files that git tracks in each, from the worktree's top.
  std::map<std::string, std::set<std::string>> m_ignored;
  /// When git said so. A tool may yet make one ignore itself.
  std::map<std::string, Instant> m_not_ignored;
};

}  // namespace planguard
