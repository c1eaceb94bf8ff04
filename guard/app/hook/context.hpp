#pragma once

#include "guard/app/sessions/visit.hpp"
#include "watch/plans/plans.hpp"

// What the model and the person are told of a session.
namespace planguard {

/// Brings the session up to date with its plan, and fills in the reminder, the briefing, the notice and what
/// goes with them. A store that fails midway leaves what there is.
void compose_context(Visit& visit, const HookRequest& request, HookAnswer& answer);

std::string opening_briefing(Visit& visit);

/// For the person, when the gate has refused a call.
std::string held_notice(const Visit& visit);

/// Whether the session is to carry this plan out now. Without boxes, nothing tells how far an earlier build
/// of the same text got, so it is not asked for again.
bool builds_from(const Session& session, const Plan& plan);

}  // namespace planguard
