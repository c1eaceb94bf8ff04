#pragma once

#include <cstdint>
#include <variant>

#include "policy/config/policy.hpp"

// The one place where a session's phase changes.
namespace planguard {

/// Where a session stands on the way from Plan to Build. The store keeps these numbers.
enum class Phase {
  never_planned,
  planning,
  /// It left planning, and its plan has not met `handoff.require` since.
  switched,
  handed_off,
  /// The plan that it was handed is done or deleted.
  finished,
  /// As `switched`, but another session has adopted the plan, and the handoff event is that one's.
  superseded,
};

struct SessionState {
  Phase phase = Phase::never_planned;
  /// `handoff.gate` at its latest call, so that its shell and the watcher need not read the policy.
  HandoffGate gate = HandoffGate::off;
  /// A person has lifted the gate.
  bool released = false;
  /// The latest version of its plan that it has built from, or 0.
  int64_t built_version = 0;
  /// It came back from Plan to the very text that it had built from.
  bool resumed = false;

  bool operator==(const SessionState&) const = default;
};

namespace session_event {

/// A call shows whether the session's agent is a planning one.
struct ModeSeen {
  bool planning = false;
};
struct GateSeen {
  HandoffGate gate = HandoffGate::off;
};
/// The host started the session to carry out a plan that was made in another.
struct PlannedElsewhere {};
struct Forked {
  SessionState origin;
};
struct PlanSeen {
  int64_t version = 0;
  /// It meets `handoff.require`.
  bool eligible = false;
  /// It is done or deleted.
  bool over = false;
};
/// The session was given another plan.
struct Adopted {};
struct AdoptedByAnother {};
struct Rejected {};
struct Released {};

}  // namespace session_event

using SessionEvent =
    std::variant<session_event::ModeSeen, session_event::GateSeen, session_event::PlannedElsewhere,
                 session_event::Forked, session_event::PlanSeen, session_event::Adopted,
                 session_event::AdoptedByAnother, session_event::Rejected, session_event::Released>;

SessionState next(SessionState state, const SessionEvent& event);

/// The gate keeps Plan's limits on a session that is not planning.
bool is_held(const SessionState& state);

/// Planning, or held.
bool is_limited(const SessionState& state);

/// Whether this step is the one moment at which a plan passes to Build.
bool is_new_handoff(const SessionState& before, const SessionState& after);

}  // namespace planguard
