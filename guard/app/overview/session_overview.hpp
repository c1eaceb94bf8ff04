#pragma once

#include <optional>
#include <string>

#include "guard/app/verify/report.hpp"
#include "watch/store/projects.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {

struct Workplace {
  /// The top of the worktree; without git, the project's root.
  std::string top;
  /// Empty without git, and for a detached HEAD.
  std::string branch;
  bool has_git = false;
  bool removed = false;
};

/// What a session needs from the person.
enum class Awaited {
  nothing,
  /// Its plan waits for a verdict, and no gate holds it.
  review,
  // For the rest, the gate holds the session.
  plan,
  readiness,
  approval,
  /// The person has rejected its plan.
  changes,
};

struct SessionOverview {
  Session session;
  /// Absent unless its file is there.
  std::optional<Plan> plan;
  Workplace place;
  /// A subagent has those of the session above it.
  Limits limits;
  Awaited awaited = Awaited::nothing;
  /// Only for the latest few that were handed a plan, since it runs git.
  std::optional<Verification> work;
};

/// In the same order, less the subagents whose worktree is gone. What cannot be read goes into `warnings`.
std::vector<SessionOverview> describe_sessions(Database& store, std::vector<Session> sessions,
                                               std::vector<std::string>& warnings);

Awaited awaited_from_person(Database& store, const Limits& limits, const Plan& plan, GateRules rules);
/// "approval"; empty for `nothing`.
std::string_view name_of(Awaited awaited);
/// What follows "The session", if it awaits something: "is held until you approve its plan".
std::string awaited_in_words(const Limits& limits);

/// What the person can type in the session's host to give it that.
std::string cure_in_words(const Session& session, const Limits& limits);

/// "planning" or "building".
std::string_view mode_of(const Limits& limits);

/// A few plain lines for the person inside a host: the session's mode, its plan, and what they can type next.
/// Users' text in it is made printable.
std::string session_status_text(Database& store, const std::string& session_id);

}  // namespace planguard
