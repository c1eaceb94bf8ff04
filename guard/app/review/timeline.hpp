#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/app/plans/finding.hpp"
#include "watch/store/revisions.hpp"

// What has happened to a plan.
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

}  // namespace planguard
