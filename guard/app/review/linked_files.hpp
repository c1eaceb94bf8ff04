#pragma once

#include <string>

#include "guard/app/plans/finding.hpp"

// Where the links and images of a plan lead. A `path` is the plan's own words, without any "#" part: from the
// plan's folder, else from the project's root. Only a file of the worktree that git would track is given
// out, and none that a deny rule matches.
namespace planguard {

struct LinkedFile {
  /// Set if it is a plan. `text` is then empty, and `name` is that of the file in a plan's folder.
  std::string plan_path;
  /// From the worktree's top.
  std::string name;
  /// In UTF-8.
  std::string text;
};

LinkedFile follow_plan_link(Database& store, const PlanTarget& from, const std::string& path);

struct LinkedImage {
  const char* content_type;
  std::string bytes;
};

LinkedImage linked_image(const PlanTarget& from, const std::string& path);

}  // namespace planguard
