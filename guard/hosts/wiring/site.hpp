#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "watch/project/worktree.hpp"

namespace planguard {

/// Where a host is wired: in one project, or for the user.
struct Site {
  bool global = false;
  /// The current project, also when `global`.
  std::string root;
  std::string home;
  /// The running planguard.
  std::string binary;
  /// The one that holds `root`.
  std::optional<Worktree> worktree;

  /// `root` from the top of its worktree, which is the same in all of them. Empty for the top itself.
  std::string folder() const;
  /// The same folder in the main checkout, where there is one; else `root`.
  std::string main_root() const;
  /// `root`, then each folder above it up to `last`.
  std::vector<std::string> folders_up_to(std::string_view last) const;
  /// The same up to the top of the worktree.
  std::vector<std::string> folders_in_worktree() const;
  /// The same project in each other worktree that has its folder.
  std::vector<Site> twins() const;
};

/// For the project at `root`, which is free of links.
Site site_at(const std::string& root, bool global = false);
/// For the project that holds `directory`.
Site site_around(const std::string& directory, bool global);

/// "planguard init --host HOST --global"
std::string init_command(std::string_view host, const Site& site);

}  // namespace planguard
