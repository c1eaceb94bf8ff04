#pragma once

#include "policy/session/facts.hpp"

// What a session may do, worked out from the facts and from the policy as it is now. The hook, `check`, the
// shells, the context, `status` and the page all ask here, and nothing stores the answer.
namespace planguard {

struct GateRules {
  HandoffGate gate = HandoffGate::off;
  HandoffRequirement require = HandoffRequirement::written;

  static GateRules of(const Policy& policy) { return {policy.handoff_gate, policy.handoff_require}; }
  bool operator==(const GateRules&) const = default;
};

/// Where a session stands on the way from Plan to Build.
enum class Stage {
  /// It has never planned, and no gate asks it to.
  unplanned,
  planning,
  /// It has left Plan, and its plan has not been handed over.
  waiting,
  building,
  /// The plan that it was handed is done or gone.
  finished,
};

/// Why a plan does not pass to a session.
enum class Obstacle {
  none,
  unwritten,
  deleted,
  done,
  rejected,
  unready,
  unapproved,
  /// The plan would do, but no person has given it to this session.
  borrowed,
};

std::string_view name_of(Stage stage);
std::string_view name_of(Obstacle obstacle);

struct Limits {
  Stage stage = Stage::unplanned;
  /// The gate keeps Plan's limits on it.
  bool held = false;
  /// A person has lifted the gate and the scope.
  bool released = false;
  /// While it is waiting or held.
  Obstacle obstacle = Obstacle::none;
  Scope scope;
  /// Whose yes the obstacle awaits.
  TeamFacts team;

  /// It has Plan's limits.
  bool limited() const { return held || stage == Stage::planning; }
};

/// For a top-level session. A subagent has the limits of its topmost ancestor, and Plan's if it or any
/// ancestor plans. It counts what `after_seeing` would record.
Limits limits_of(const SessionFacts& stored, const PlanFacts& plan, GateRules rules, bool prompted = false);
/// False if `limits_of` gives the same for every plan, which then need not be read.
bool plan_matters(const SessionFacts& session, GateRules rules);

/// Build can finish its plan by itself, so the next must not free it of a scope without a person's yes.
bool may_take_another_plan(const Limits& limits, GateRules rules);

/// The present text meets `require`.
bool is_eligible(const PlanFacts& plan, HandoffRequirement require);

/// The session's facts, with the handoff that its plan makes or ends. `prompted`: a turn starts.
SessionFacts after_seeing(SessionFacts session, const PlanFacts& plan, GateRules rules, bool prompted);
/// Whether that step is the one moment at which a plan passes to Build.
bool is_new_handoff(const SessionFacts& before, const SessionFacts& after, const PlanFacts& plan,
                    GateRules rules);
/// A fork, bound as its origin is. `plan` is the origin's.
SessionFacts after_forking(SessionFacts fork, const SessionFacts& origin, const PlanFacts& plan,
                           GateRules rules);

/// What the sessions of a plan are doing with it.
struct PlanActivity {
  /// A planner is in the middle of a turn.
  bool is_being_planned = false;
  bool is_being_built = false;
  /// It has tasks, and none is open.
  bool is_ticked_off = false;
};

/// The one rule for "waits for you": nothing more happens to the plan until a person gives a verdict.
bool waits_for_person(const PlanFacts& plan, PlanActivity activity, GateRules rules);

}  // namespace planguard
