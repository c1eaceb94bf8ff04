#pragma once

#include "guard/app/sessions/session_change.hpp"
#include "guard/app/sessions/visit.hpp"
#include "watch/plans/plans.hpp"

namespace planguard {

/// Gives the visit's session its plan file, saves whatever changed in it and in the hooks' memory, and does
/// what a fork or a switch calls for. If it throws, the visit names no plan that the store lacks.
void record_session(Visit& visit, const SessionChange& change, const std::optional<Session>& stored,
                    const HookMemory& stored_memory, const std::optional<HookMemory>& memory);

/// Records the session's plan as it is on the disk now, with any handoff that this makes due.
Plan settle_plan(Visit& visit);

}  // namespace planguard
