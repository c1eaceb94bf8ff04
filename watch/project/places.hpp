#pragma once

#include <list>
#include <map>

#include "watch/project/project.hpp"

namespace planguard {

/// Says which worktree and which policies a path belongs to, for a session of one project. It looks at each
/// folder once, and not at all at those that the project was read from.
class Places {
 public:
  /// `project` outlives this.
  explicit Places(const Project& project);
  Places(const Places&) = delete;
  Places& operator=(const Places&) = delete;

  /// The project's settings with every rule that holds for the file `path`. Throws `invalid_policy`.
  const Policy& policy_for(std::string_view path);
  /// The policy files that hold for it besides the project's own.
  std::vector<std::string> further_files_for(std::string_view path);
  /// The same file in the project's own worktree. Nothing if it lies outside the repository.
  std::optional<std::string> in_own_worktree(std::string_view path);

  /// `path` with the project's own spelling of its root, its top or the main checkout, where the volume folds
  /// case and that differs.
  std::optional<std::string> respelled(std::string_view path) const;

 private:
  struct Layer {
    std::string file;
    std::string folder;
    bool only_limits = false;
  };

  /// What the folders between two policy files or worktree tops have in common.
  struct Place {
    std::optional<Worktree> worktree;
    /// The top of the repository's worktree that holds it. Empty outside the repository.
    std::string top;
    std::vector<Layer> layers;
    /// Read on demand, since a broken file must not matter to paths that it does not cover.
    std::optional<Policy> policy;
  };

  Place& place_of(std::string_view folder);
  Place& look_at(std::string_view folder);
  Place entering(const Worktree& worktree, bool has_policy);
  bool is_own_repository(const std::optional<Worktree>& worktree) const;
  Policy read_policies(const Place& place) const;

  const Project* m_project;
  std::list<Place> m_places;
  std::map<std::string, Place*, std::less<>> m_folders;
};

}  // namespace planguard
