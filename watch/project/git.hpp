#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "watch/os/command.hpp"

namespace planguard {

/// The one place that starts git. It asks about one worktree, whatever the environment names, and neither
/// refreshes the index nor starts the repository's file system monitor. Each question throws `not_found` if
/// there is no git, and `limit` once the patience is used up.
class Git {
 public:
  using Words = std::vector<std::string>;

  /// `patience` is for all questions together.
  explicit Git(std::string top, std::chrono::milliseconds patience = std::chrono::minutes(1));

  const std::string& top() const { return m_top; }
  /// For a submodule, within the same patience.
  Git below(std::string_view folder) const;

  /// Whatever its exit status.
  Captured run(const Words& arguments, std::string input = "") const;
  /// A failure throws with git's words.
  std::string output(const Words& arguments, std::string input = "") const;
  /// For a question that git answers with status 1 to say no, which gives nothing.
  std::optional<std::string> answer(const Words& arguments, std::string input = "") const;

  bool has_commit(const std::string& revision) const;
  /// Where HEAD and `revision` parted.
  std::string merge_base(const std::string& revision) const;
  /// The newest commit on HEAD's line that is no younger than that. Empty if there is none.
  std::string commit_at(int64_t time_ms) const;

 private:
  std::string output_of(const Words& arguments, Captured result) const;

  std::string m_top;
  std::chrono::steady_clock::time_point m_deadline;
};

}  // namespace planguard
