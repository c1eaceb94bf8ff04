#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// A tool with a place of its own for plans.
struct Workflow {
  std::string_view title;
  /// The folder by which it is known, from the project's root.
  std::string_view trace;
  std::string_view plans_directory;
  /// Lines under `plans`, and further keys.
  std::string_view more_policy;

  /// The same as in config/examples, without the comments and tests.
  std::string policy() const;
};

/// Those that the project around `directory` uses, unless its policy is made for one already.
std::vector<Workflow> workflows_to_set_up(const std::string& directory);

}  // namespace planguard
