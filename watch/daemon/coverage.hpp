#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "policy/rules/plan_places.hpp"
#include "watch/store/database.hpp"

namespace planguard {

using PathSet = std::set<std::string, std::less<>>;

/// The files that the watcher answers for.
struct Coverage {
  /// Each plans directory, and where in it the plans lie.
  std::map<std::string, PlanShape, std::less<>> directories;
  /// Sessions' plan files that lie elsewhere: their folders, and the sorted hashes of their paths. A host
  /// that names its own plans makes every plan a stray, and the paths themselves would take megabytes.
  PathSet stray_folders;
  std::vector<size_t> stray_hashes;
  /// Policy files, and git's records of worktrees: a change to one may add or move a plans directory. One
  /// that ends in "/" stands for the names in that folder.
  PathSet signposts;
  /// Worktrees that were removed or moved away. Nothing in them is watched, or taken for deleted.
  PathSet gone_folders;

  /// The plan that a change to this path is a change to, or empty.
  std::string plan_at(std::string_view path) const;
  bool covers(std::string_view path) const;
  bool is_in_a_directory(std::string_view path) const;
  /// Whether `folder` is a plans directory, or a subfolder that counts.
  bool holds_plans(std::string_view folder) const;
  bool is_signpost(std::string_view path) const;
  bool is_gone(std::string_view path) const;

  bool operator==(const Coverage&) const = default;
};

/// Calls `visit` with each session's plan file that lies in none of the coverage's directories.
void visit_strays(Database& store, const Coverage& coverage, const std::function<void(std::string&&)>& visit);

}  // namespace planguard
