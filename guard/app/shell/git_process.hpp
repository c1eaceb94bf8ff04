#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "guard/sandbox/held_change.hpp"

// Git, as one of the programs in an enforced shell.
namespace planguard {

/// By the name of its file.
bool is_git(const std::string& program);

/// False only for git that moves the whole tree to another commit, as a switch or a merge does, and for the
/// children that it runs of its own accord.
bool writes_what_it_is_told(int process);

/// `git apply` and `git am` first remove each file that they patch, and stop at the first that they cannot
/// write. The rest would be lost, with their uncommitted edits.
class HalfAppliedPatch {
 public:
  /// Before each held call. A process other than the last ends what that one began.
  void note(const HeldChange& change);
  void note_refusal() { m_was_refused = true; }
  /// If the last process was such a git and met a refusal, puts back what it has left missing.
  void finish();

 private:
  struct Removed {
    std::string path;
    std::string bytes;
    unsigned mode = 0;
  };

  int m_process = 0;
  /// Found out at its first removal.
  std::optional<bool> m_applies_patch;
  bool m_was_refused = false;
  std::vector<Removed> m_removed;
  /// Among these are its own temporary files, which are not to come back.
  std::set<std::string> m_written;
};

/// Keeps git from discarding a person's work in a file that the agent may not write.
class UncommittedEdits {
 public:
  /// `process` is a git that is about to change the file, and does so unless this is true. True on doubt.
  bool are_in(const std::string& file, int process);

 private:
  enum class Listed { changed, untracked, merged };

  void ask_git(const std::string& top);

  /// What `git status` lists, by the top of the worktree and then by path.
  std::map<std::string, std::map<std::string, Listed>> m_listed;
  /// For which they were listed.
  int m_process = 0;
  /// These differ from HEAD by git's own doing.
  std::set<std::string> m_changed_by_git;
};

}  // namespace planguard
