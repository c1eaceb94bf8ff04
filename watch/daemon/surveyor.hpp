#pragma once

#include <map>
#include <optional>
#include <string>

#include "watch/daemon/coverage.hpp"
#include "watch/daemon/log/log.hpp"
#include "watch/store/projects.hpp"

namespace planguard {

/// Works out the coverage from the store's projects and sessions, from each project's policy, and from its
/// repository's worktrees.
class Surveyor {
 public:
  /// `own_root` is the project that the watcher was started in, which it introduces to the store.
  Surveyor(Log& log, std::optional<std::string> own_root) : m_log(log), m_own_root(std::move(own_root)) {}

  /// Looks at the disk only for new or changed projects, unless `reread`.
  Coverage survey(Database& store, bool reread);

 private:
  struct ProjectPlaces {
    KnownProject stored;
    /// From the last policy that could be read.
    std::string directory;
    PlanShape shape = PlanShape::files;
    PathSet signposts;
    /// Why the policy cannot be read now.
    std::string problem;
    /// Its worktree's folder is no longer there.
    bool gone = false;
  };

  /// Whether it changed the store's projects.
  bool visit_projects(Database& store, bool reread);
  bool visit(Database& store, ProjectPlaces& places);
  std::optional<Project> read_policy(Database& store, ProjectPlaces& places);
  bool introduce_worktrees(Database& store, const Project& project, ProjectPlaces& places);
  Coverage coverage_of_projects() const;

  Log& m_log;
  std::optional<std::string> m_own_root;
  bool m_introduced = false;
  std::map<std::string, ProjectPlaces> m_projects;
  /// The roots whose counterparts in other worktrees this survey has dealt with.
  PathSet m_paired;
};

}  // namespace planguard
