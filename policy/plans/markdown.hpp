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

/// Reads a plan as GitHub does, so a box in a code block is no task. `slice_size` bounds the memory that it
/// takes.
Outline outline_of(std::string_view markdown, size_t slice_size = 65536);

/// Whether `other` is `markdown`, whose outline is given, but for which boxes are ticked. Readiness and
/// approval outlast only such a change.
bool differs_only_in_ticks(std::string other, std::string_view markdown, const Outline& outline);

}  // namespace planguard
