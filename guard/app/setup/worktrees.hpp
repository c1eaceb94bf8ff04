#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "guard/hosts/wiring/installer.hpp"

// Which worktrees of a repository a host guards.
namespace planguard {

struct UnguardedWorktree {
  /// The value of `--host`.
  std::string host;
  /// The project's folder in that worktree.
  std::string path;
  /// A sentence that names the host, the folder and the cure.
  std::string message;
};

/// For each host that is wired somewhere in the repository around `directory`, the worktrees in which it
/// would not load planguard. Reads a few files, and starts no process. A host whose settings cannot be read
/// there counts as unguarded.
std::vector<UnguardedWorktree> unguarded_worktrees(const std::string& directory);
/// The same for one host and one project.
std::vector<UnguardedWorktree> unguarded_worktrees(const Installer& installer, const Site& site);

/// The project whose wiring a session gets that starts at `site`: its own, or one that the host reads too.
std::optional<Site> guarding_site(const Installer& installer, const Site& site);

/// A sentence with the cure, if the host is wired at `site` and will not be in a new worktree.
std::optional<std::string> gap_in_new_worktrees(const Installer& installer, const Site& site,
                                                const Changes& changes = {});

}  // namespace planguard
