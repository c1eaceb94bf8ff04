#pragma once

#include <vector>

#include "watch/plans/handoff.hpp"
#include "watch/plans/team/reader.hpp"

// Brings what a team has said into a plan's decisions, comments and status. Everything else reads those, and
// needs to know nothing of git.
namespace planguard {

constexpr Milliseconds k_patience_for_team = std::chrono::seconds(30);
constexpr Milliseconds k_hooks_patience_for_team{1000};

enum class Hearing {
  recorded,
  /// For a dry run: the plan changes, and the store does not.
  only_observed,
};

/// For a plan that was just recorded, under the project's rules. Does nothing if there is no team, or nothing
/// new. Returns whether it looked, and so whether the plan's sessions may have changed. Call it outside a
/// transaction.
bool hear_team(Database& store, const Project& project, Plan& plan,
               Milliseconds patience = k_patience_for_team, Hearing hearing = Hearing::recorded);

/// The same for many, each under its own project's rules. `project` has those that are nobody's.
bool hear_teams(Database& store, const Project& project, std::vector<Plan>& plans,
                Milliseconds patience = k_patience_for_team);

/// Under the write lock, for `plan` as it is stored. False, with nothing changed, if the look is out of date.
bool store_team_look(Database& store, const TeamPolicy& team, const PlanPolicies& policies, TeamLook look,
                     Plan& plan);

/// The ids that a new vote names as seen.
std::vector<std::string> votes_to_name(const TeamLook& look, const TeamPolicy& team);

}  // namespace planguard
