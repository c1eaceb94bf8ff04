#pragma once

#include <optional>
#include <string>

#include "guard/app/plans/actor.hpp"
#include "guard/app/plans/finding.hpp"

// A person's word on a plan, from the terminal, the review page or a host.
namespace planguard {

struct PlanReview {
  /// With an approval, it reaches Build; with a rejection, the planner.
  std::string note;
  /// What the person saw. If the plan is another by now, nothing changes and `conflict` is thrown.
  std::optional<int64_t> expected_version;
  /// The same by text, in which line ends, a final newline and ticks do not count.
  std::optional<std::string> expected_text;
};

Plan approve_plan(Database& store, const Actor& actor, const PlanTarget& target, const PlanReview& review);
/// Asks for changes: the plan becomes a draft, and the gate closes on its sessions.
Plan reject_plan(Database& store, const Actor& actor, const PlanTarget& target, const PlanReview& review);

/// In a host, what follows "approve" is a note, where a terminal has the plan's name. Throws if `note` names
/// another plan than `target`.
void refuse_name_as_note(Database& store, const PlanTarget& target, const std::string& note);

/// A session has been handed the plan, and has yet to finish it.
bool is_being_built(Database& store, const Plan& plan, const Policy& policy);

/// A reject of whatever the plan says by now. Stopping is safe, so no unread change may delay it.
Plan stop_build(Database& store, const Actor& actor, const PlanTarget& target, const std::string& note);

/// Lets a session go on without a plan, and without its `write_scope`, until it plans again. Returns whether
/// the gate held it.
bool lift_gate(Database& store, const Actor& actor, const std::string& session_id);

struct PlanUse {
  Plan plan;
  /// Otherwise the session has made no call yet, or its id is mistyped.
  bool session_was_known = false;
};

/// Makes an existing plan the plan of a session.
PlanUse use_plan(Database& store, const Actor& actor, const PlanTarget& target,
                 const std::string& session_id);

}  // namespace planguard
