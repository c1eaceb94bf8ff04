#pragma once

#include "guard/app/plans/comments.hpp"

// Comments on the files of a plan's work. They are kept, listed and answered as those on the plan are.
namespace planguard {

/// `comment.path` is absolute, or from the top of the worktree that has the work. A `quote` is the line as
/// the person saw it; without one, the line is read from the file.
PlacedComment comment_on_work(Database& store, const Actor& actor, const PlanTarget& target,
                              const std::string& cwd, NewComment comment);

/// "src/a.c, line 3"
std::string place_in_work(const Comment& comment);

}  // namespace planguard
