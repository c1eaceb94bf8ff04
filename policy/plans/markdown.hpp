#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/plans/plan_state.hpp"

// Each function takes decoded text, and time and memory in proportion to it. None refuses a plan.
namespace planguard {

struct Task {
  bool done = false;
  /// From 1.
  int line = 0;
  /// The rest of the box's paragraph, on one line, or a todo's content.
  std::string text;
  /// Of all that lies in its list item.
  int last_line = 0;
  /// How many tasks it lies in.
  int depth = 0;
  /// The plan is done without it.
  bool optional = false;
};

struct Outline {
  /// The plan's title, or empty.
  std::string heading;
  std::vector<Task> tasks;

  /// An optional task counts once it is done.
  Progress progress() const;
};

/// Reads a plan's blocks as GitHub does, so a box in a code block is no task. A folder's tasks are those of
/// tasks.md, else of plan.md.
Outline outline_of(std::string_view markdown);

/// A heading without words such as "Implementation Plan:", which every plan of its kind has. Empty if it has
/// no others, or is a numbered section's.
std::string_view telling_part(std::string_view heading);

/// The text, with its line ends, final newline, task marks and todo statuses made alike. Readiness and
/// approval hold for all texts of one essence.
std::string essence_of(std::string_view markdown);
/// The same as whole lines, with a folder's markers, for a person to compare.
std::string readable_essence_of(std::string_view markdown);

struct TaskBox {
  /// What stands between the brackets.
  std::string_view mark;
  /// What follows the box.
  std::string_view text;
  bool done = false;
  bool optional = false;
};

/// The box that starts a list item's text.
std::optional<TaskBox> task_box_in(std::string_view item);

}  // namespace planguard
