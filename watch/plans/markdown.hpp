#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/plans/plan_state.hpp"

namespace planguard {

struct Task {
  bool done = false;
  /// The rest of the box's line.
  std::string text;
  /// Of the character between the brackets.
  size_t offset = 0;
};

struct Outline {
  /// The first heading, or empty.
  std::string heading;
  std::vector<Task> tasks;

  Progress progress() const;
};

/// Reads a plan as GitHub does, so a box in a code block is no task.
Outline outline_of(std::string_view markdown);

/// The text with every box cleared: what readiness and approval belong to.
std::string without_ticks(std::string_view markdown);

}  // namespace planguard
