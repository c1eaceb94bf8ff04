#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "watch/os/command.hpp"

namespace planguard {

/// Asks git about one worktree, in ways that write nothing into `.git`. A failure throws with git's words.
class Git {
 public:
  /// `patience` is for all questions together.
  Git(std::string top, std::chrono::milliseconds patience);

  const std::string& top() const { return m_top; }
  /// For a submodule, within the same patience.
  Git below(std::string_view folder) const;

  std::string output(const std::vector<std::string>& arguments, std::string input = "") const;
  bool has_commit(const std::string& revision) const;
  /// Where HEAD and `revision` parted.
  std::string merge_base(const std::string& revision) const;
  /// The newest commit on HEAD's line that is no younger than that. Empty if there is none.
  std::string commit_at(int64_t time_ms) const;

 private:
  Captured run(const std::vector<std::string>& arguments, std::string input = "") const;

  std::string m_top;
  std::chrono::steady_clock::time_point m_deadline;
};

}  // namespace planguard
