#pragma once

#include "watch/plans/plans.hpp"
#include "watch/store/sessions.hpp"

// When a plan passes to Build. Whoever first sees the conditions met records the one event.
namespace planguard {

bool is_eligible(const Plan& plan, const Policy& policy);

/// What `settle_handoff` would make of the session. Records nothing.
Session session_after_plan(Session session, const Plan& plan, const Policy& policy);

/// Brings a session up to date with its plan, which was just recorded.
void settle_handoff(Database& store, const Policy& policy, Session& session, Plan& plan);

/// The same for every session of a plan that has just changed, and for `handoff.trigger: auto`. Call it under
/// the write lock. A broken policy puts the handoff off until the session's next call.
void settle_handoffs(Database& store, Plan& plan);

/// A person has rejected the plan, so its sessions wait again. Call it under the write lock.
void close_gate(Database& store, const Plan& plan);

/// The latest version that someone else wrote while the session had the plan, or 0.
int64_t foreign_edit(Database& store, const Session& session, const Plan& plan);

}  // namespace planguard
