#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/app/overview/session_overview.hpp"
#include "guard/app/review/shelf.hpp"

// Who needs the person. `status` and the review page show this one answer.
namespace planguard {

/// An agent; or a waiting plan that no listed agent has; or a blocker in a repository's worklog.
struct BoardEntry {
  /// Tells it from the others, and stays.
  std::string key;
  /// Its plan's title, else its first prompt, on one line.
  std::string title;
  /// A few words for a label: "needs approval", "building".
  std::string_view state;
  /// Nothing more happens until the person acts.
  bool waits = false;
  /// That is for a verdict on `plan`.
  bool wants_verdict = false;
  /// Or for the word to begin: its agent has been idle since before the approval.
  bool wants_start = false;
  std::optional<SessionOverview> agent;
  std::optional<Plan> plan;
  Workplace place;
  PlaceNames names;
  /// From the agent's checkpoint; or what the worklog's blocker needs.
  std::vector<std::string> blockers;
  int64_t active = 0;
};

struct Board {
  /// Those that wait first, then the latest. One that waits drops out after a week, and any other after a
  /// day.
  std::vector<BoardEntry> entries;
  /// The waiting plans that have dropped out, by age or because there are dozens.
  size_t older_plans = 0;
  std::vector<std::string> warnings;
};

/// Of these sessions and plans, which are given the latest first. `here` governs plans that have no project.
Board board_of(Database& store, const Project& here, const std::vector<SessionOverview>& sessions,
               const std::vector<Plan>& plans);

/// Of every repository. It searches no folder, so it is cheap enough to ask every few seconds. A plan that
/// has no session is on it once the watcher or a command has seen it.
Board board_everywhere(Database& store, const Project& here);

/// The same, after a search of every project's plans.
Board surveyed_board_everywhere(Database& store, const Project& here);

}  // namespace planguard
