#pragma once

#include "guard/app/plans/actor.hpp"
#include "guard/app/verify/verification.hpp"

// Taking work back. Only a person may, and no commit or index changes.
namespace planguard {

struct RevertRequest {
  std::string cwd;
  bool unplanned = false;
  bool denied = false;
  bool all = false;
  /// Files or folders: absolute, or from the worktree's top.
  std::vector<std::string> paths;
  /// Undoes the last revert, in place of all the above.
  bool undo = false;
  bool dry_run = false;
  /// The `preview` of the dry run that the person has seen. If anything differs now, it throws `conflict`.
  std::string seen;
};

struct RevertedFile {
  enum class Action { restore, recreate, remove };

  std::string path;
  Action action = Action::restore;
  /// Why it is left alone, or empty.
  std::string obstacle;
};

std::string_view name_of(RevertedFile::Action action);

struct RevertReport {
  std::string top;
  std::vector<RevertedFile> files;
  /// Stands for these files as they are now.
  std::string preview;
  std::vector<std::string> notes;

  size_t left_alone() const;
};

RevertReport revert_work(Database& store, const Actor& actor, const PlanTarget& target,
                         const RevertRequest& request);

}  // namespace planguard
