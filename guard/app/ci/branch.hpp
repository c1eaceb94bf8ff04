#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "watch/project/git.hpp"
#include "watch/project/worktree.hpp"

// What git has of the commits that HEAD adds to a base. Nothing here reads the worktree. Paths start at its
// top.
namespace planguard {

struct BranchCommit {
  std::string id;
  /// In lower case.
  std::string author;
  /// The values of its `Plan:` trailers.
  std::vector<std::string> plans;
  /// Of such lines anywhere in its message, where a squash leaves trailers. They may be mere prose.
  std::vector<std::string> buried_plans;
  /// Each file that it changes, with the object that it leaves there: empty if it removes the file. A merge
  /// has none.
  std::vector<std::pair<std::string, std::string>> files;
};

struct Branch {
  std::string base;
  std::string merge_base;
  /// Between the merge base and HEAD, in order. A rename is both of its ends.
  std::vector<std::string> changed;
  /// The latest first.
  std::vector<BranchCommit> commits;
};

/// Throws, with the cure, where a shallow clone hides any of it.
Branch branch_from(const Git& git, const Worktree& worktree, const std::string& base);

struct GitBlob {
  bool exists = false;
  /// Nothing too if it is over the limit.
  std::optional<std::string> bytes;
};

/// One for each name, such as "COMMIT:PATH" or an object's id. `limit` is for each.
std::vector<GitBlob> read_blobs(const Git& git, const std::vector<std::string>& names, size_t limit);

}  // namespace planguard
