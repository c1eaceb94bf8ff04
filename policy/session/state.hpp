#pragma once

#include <string_view>

namespace planguard {

/// Where a session stands on the way from Plan to Build.
enum class Phase {
  never_planned,
  planning,
  /// It left planning, and its plan has not met `handoff.require` since.
  switched,
  handed_off,
  /// The plan that it was handed is done or deleted, or another session adopted the one that it waited for.
  finished,
};

}  // namespace planguard
