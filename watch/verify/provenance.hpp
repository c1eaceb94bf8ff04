#pragma once

#include <map>

#include "watch/project/git.hpp"

// Which of the commits since a baseline are the plan's work, and which came from elsewhere.
namespace planguard {

/// Where the work began.
struct WorkStart {
  /// Empty for the state before the first commit. Nothing stands for HEAD.
  std::optional<std::string> commit;
  /// Of the baseline. With 0, every commit since `commit` counts.
  int64_t time = 0;
  std::string branch;
  /// The commits of the repositories within the worktree, where its own commit does not tell them.
  std::map<std::string, std::string> nested;
};

struct SortedCommits {
  /// One a line, the latest first.
  std::string own;
  std::string foreign;
  /// A commit that is older than the baseline, before and after. Only the difference is the plan's.
  std::vector<std::pair<std::string, std::string>> amendments;
  /// What is coming from elsewhere, in a merge that waits for its commit; or empty.
  std::string merging;
};

/// `branch` is HEAD's, or empty.
SortedCommits sort_commits(const Git& git, const WorkStart& start, const std::string& head,
                           const std::string& branch);

}  // namespace planguard
