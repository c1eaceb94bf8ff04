#pragma once

#include <map>
#include <set>
#include <string>

// Git, as one of the programs in an enforced shell.
namespace planguard {

/// By the name of its file.
bool is_git(const std::string& program);

/// False only for git that moves the whole tree to another commit, as a switch or a merge does, and for its
/// children.
bool writes_what_it_is_told(int process);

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
