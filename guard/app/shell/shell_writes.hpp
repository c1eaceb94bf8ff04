#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "watch/os/clock.hpp"

namespace planguard {

/// The files that a command was let change.
class ShellWrites {
 public:
  void note(const std::string& path, bool removed);

  /// Forgets them, and returns those that did change, up to a limit. It leaves out what came and went.
  std::vector<std::string> take(const std::function<bool(const std::string&)>& counts);

 private:
  bool has_changed(const std::string& path, bool removed) const;

  /// The names in each folder, and whether the first thing done to one was to remove it.
  std::map<std::string, std::map<std::string, bool>, std::less<>> m_folders;
  size_t m_count = 0;
  int64_t m_start = now_ms();
};

}  // namespace planguard
