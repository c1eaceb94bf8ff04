#pragma once

#include "guard/app/sessions/visit.hpp"
#include "watch/store/projects.hpp"

// What the model and the person are told of a session.
namespace planguard {

/// Fills in the reminder, the briefing, the notice and what goes with them. A store that fails midway leaves
/// what there is.
void compose_context(Visit& visit, const HookRequest& request, HookAnswer& answer);

/// The briefing and the notice, for a session that is not recorded yet.
void compose_opening(Visit& visit, HookAnswer& answer);

/// Whether the session is to carry its plan out now. Without boxes, nothing tells how far an earlier build of
/// the same text got, so it is not asked for again.
bool builds_from_plan(const Visit& visit);

}  // namespace planguard
