#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "watch/project/git.hpp"
#include "watch/project/project.hpp"

// Where a plan and its records lie in a repository. Records stay where they were written, since moving them
// would conflict with a teammate's new ones. So a renamed plan has records under each of its names.
namespace planguard {

struct PlanInGit {
  Worktree worktree;
  /// The plans directory of that worktree.
  std::string directory;
  /// Its path below that, without ".md".
  std::string name;
  /// ".md", or empty for a folder.
  std::string ending;

  std::string path_of(std::string_view plan) const;
  std::string records_of(std::string_view plan) const;
  std::string all_records() const;
  std::string from_top(std::string_view absolute) const;
};

/// Nothing unless `path` lies in the project's plans directory, in a worktree of its repository.
std::optional<PlanInGit> place_in_git(const Project& project, const std::string& path);

/// The old names of plans, by their new ones.
using PlanRenames = std::multimap<std::string, std::string>;

/// Those that git finds in the latest commits of HEAD.
PlanRenames renames_in_history(const Git& git, const Project& project);
/// Unless it is there, or there are too many.
void add_plan_name(std::vector<std::string>& names, const std::string& name);
/// Adds the earlier names of each of `names`.
void add_earlier_names(std::vector<std::string>& names, const PlanRenames& renames);

/// The references that a branch's name may mean, the likeliest first. Never a tag, which anybody may push.
std::vector<std::string> references_for(const std::string& branch);
/// Empty if git has no such branch.
std::string commit_of_branch(const Git& git, const std::string& branch);
/// The sentence for that case.
std::string missing_branch(const std::string& branch);

}  // namespace planguard
