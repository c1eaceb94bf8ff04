#include "policy/session/state.hpp"

namespace planguard {
namespace {

using namespace session_event;

bool awaits_plan(const SessionState& state) {
  return state.phase == Phase::switched || state.phase == Phase::superseded ||
         (state.gate == HandoffGate::all &&
          (state.phase == Phase::never_planned || state.phase == Phase::finished));
}

void step(SessionState& state, const ModeSeen& seen) {
  if (seen.planning && state.phase != Phase::planning) {
    state.phase = Phase::planning;
    state.released = state.resumed = false;
  } else if (!seen.planning && state.phase == Phase::planning) {
    state.phase = Phase::switched;
  }
}

void step(SessionState& state, const GateSeen& seen) {
  state.gate = seen.gate;
}

void step(SessionState& state, const PlannedElsewhere& /*event*/) {
  if (state.phase == Phase::never_planned) {
    state.phase = Phase::switched;
  }
}

/// A fork's copy of the plan is a draft, so a gate that was open stays open by a release.
void step(SessionState& state, const Forked& fork) {
  if (state.phase != Phase::never_planned) {
    return;
  }
  const Phase origin = fork.origin.phase;
  state.phase = origin == Phase::never_planned ? origin : Phase::switched;
  state.released = fork.origin.released || origin == Phase::handed_off ||
                   (origin == Phase::finished && !is_held(fork.origin));
}

void step(SessionState& state, const PlanSeen& plan) {
  if (state.phase == Phase::handed_off) {
    state.phase = plan.over ? Phase::finished : state.phase;
    state.resumed = state.resumed && plan.version == state.built_version;
    state.built_version = plan.version;
  } else if (plan.eligible && (awaits_plan(state) || state.phase == Phase::finished)) {
    state.phase = Phase::handed_off;
    state.released = false;
    state.resumed = plan.version == state.built_version;
    state.built_version = plan.version;
  }
}

void step(SessionState& state, const Adopted& /*event*/) {
  state = {.phase = state.phase == Phase::planning ? state.phase : Phase::switched, .gate = state.gate};
}

void step(SessionState& state, const AdoptedByAnother& /*event*/) {
  if (state.phase == Phase::switched) {
    state.phase = Phase::superseded;
  }
}

void step(SessionState& state, const Rejected& /*event*/) {
  const bool was_building = state.phase == Phase::handed_off || state.phase == Phase::finished;
  state = {.phase = was_building ? Phase::switched : state.phase, .gate = state.gate};
}

void step(SessionState& state, const Released& /*event*/) {
  state.released = true;
}

}  // namespace

SessionState next(SessionState state, const SessionEvent& event) {
  std::visit([&](const auto& happened) { step(state, happened); }, event);
  return state;
}

bool is_held(const SessionState& state) {
  return state.gate != HandoffGate::off && !state.released && awaits_plan(state);
}

bool is_limited(const SessionState& state) {
  return state.phase == Phase::planning || is_held(state);
}

bool is_new_handoff(const SessionState& before, const SessionState& after) {
  return (before.phase == Phase::switched || before.phase == Phase::never_planned) &&
         after.phase == Phase::handed_off && !after.resumed;
}

}  // namespace planguard
