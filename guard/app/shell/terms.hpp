#pragma once

#include <map>
#include <string>

#include "guard/app/sessions/shell_limits.hpp"
#include "guard/sandbox/boundary.hpp"
#include "policy/config/policy.hpp"

namespace planguard {

/// On whose behalf a command runs. Any part may be empty.
struct ShellOwner {
  SessionMode mode;
  /// A folder of the project, which counts where `mode` has no root.
  std::string folder;
  /// Why the store could not tell the mode.
  std::string doubt;
};

/// What the policy and the repository make of a confined command.
struct ShellTerms {
  Boundary boundary;
  ShellConfinement confine = ShellConfinement::automatic;
  /// The worktree in which the command works; without git, the project's root. Empty if that is in doubt.
  std::string top;
  bool scratch = false;
  /// For the command's environment.
  std::map<std::string, std::string> variables;
  bool enforce = false;
  bool knows_policy = false;
  /// Where plans are folders: what a planner's command may have reason to write, and whose command it is.
  std::vector<std::string> plan_places;
  std::string planner;
};

/// For a command that starts in the working directory. It guards the owner's project and the one around that
/// directory, each with all the worktrees of its repository. With a broken policy or repository, only a
/// private temp folder is writable, and a planner has no network.
ShellTerms shell_terms(const ShellOwner& owner, bool for_planner);

}  // namespace planguard
