#pragma once

#include <string>
#include <vector>

#include "guard/app/plans/finding.hpp"
#include "watch/daemon/control.hpp"
#include "watch/store/sessions.hpp"
#include "watch/store/verdict_log.hpp"

namespace planguard {

struct SessionOverview {
  Session session;
  /// Absent unless its file is there.
  std::optional<Plan> plan;
};

/// What is going on in a project.
struct Overview {
  Project project;
  /// Top-level sessions, the latest first.
  std::vector<SessionOverview> sessions;
  /// The latest first.
  PlanList list;
  /// The last few, the oldest first.
  std::vector<LoggedVerdict> denials;
  WatcherHealth watcher;
  size_t unfinished_handoffs = 0;
};

Overview overview_of(Database& store, const Project& project, const ListProgress& on_progress = nullptr);

/// "planning" or "building".
std::string_view mode_of(const Session& session);

/// A few plain lines for the person inside a host: the session's mode, its plan, and what they can do next.
/// Users' text in it is made printable.
std::string session_status_text(Database& store, const std::string& session_id);

}  // namespace planguard
