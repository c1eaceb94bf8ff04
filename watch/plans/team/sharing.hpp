#pragma once

#include <optional>
#include <string>

#include "watch/plans/comments.hpp"
#include "watch/plans/team/record.hpp"

// What the user says under a team's rules. It is made a record, and then counted as a teammate's would be.
// Nothing here commits, pushes or fetches. The caller has made sure of who may say it.
namespace planguard {

/// In place of `give_verdict`. The plan is as the team's rules count it, which may be without this yes.
Plan give_team_verdict(Database& store, const Project& project, const std::string& path, Decision verdict,
                       std::optional<int64_t> expected_version);

/// Whether what is said of the plan is written beside it.
bool is_shared_with_team(const Project& project, const Plan& plan);

// `via` is how the person reached us, or empty for their agent.

/// After a mark, which is shared if other clones need it: `done`, the end of that, and `ready` where a
/// handoff requires it.
void share_status(Database& store, const Project& project, Plan& plan, const std::string& via);

/// In place of `add_comment`, for a plan that is shared.
PlacedComment share_comment(Database& store, const Project& project, const Plan& plan, const std::string& via,
                            const NewComment& comment);
/// In place of the other changes, for a comment that has a thread. `change` has its kind and its words.
void share_comment_change(Database& store, const Project& project, const Plan& plan, const std::string& via,
                          const Comment& comment, TeamRecord change);

/// What the user must do for the team to hear what was said of the plan here, or empty. Asks git.
std::string what_to_commit(const Project& project, const Plan& plan);

}  // namespace planguard
