#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/app/plans/approval.hpp"
#include "watch/store/revisions.hpp"

// What has happened to a plan, and where its agents have got to.
namespace planguard {

struct TimedVersion : Revision {
  /// Of the session that wrote it.
  std::string host;
  /// Set if it differs from the version before only in its ticks.
  std::optional<Progress> ticked;
};

struct Timeline {
  /// The oldest first.
  std::vector<TimedVersion> versions;
  std::vector<Decision> decisions;
};

Timeline timeline_of(Database& store, const PlanTarget& target);

/// A session has been handed the plan, and has yet to finish it.
bool is_being_built(Database& store, const Plan& plan, const Policy& policy);

/// A reject of whatever the plan says by now. Stopping is safe, so no unread change may delay it.
Plan stop_build(Database& store, const Actor& actor, const PlanTarget& target, const std::string& note);

}  // namespace planguard
