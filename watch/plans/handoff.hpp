#pragma once

#include <map>
#include <optional>
#include <string>

#include "policy/config/policy.hpp"
#include "policy/session/limits.hpp"
#include "watch/store/plans.hpp"
#include "watch/store/sessions.hpp"

// A stored session's limits, and the record of when its plan passes to Build. Whoever first sees the
// conditions met records the one event.
namespace planguard {

/// Of the session's plan, as it was just recorded or observed.
PlanFacts facts_for(Database& store, const Session& session, const Plan& plan);
/// Nothing is known of a subagent's topmost ancestor if the store lacks it, and so `top` is a subagent too.
SessionFacts facts_of_top(const Session& top);
/// For a top-level session.
Limits limits_of(Database& store, const Session& session, const Plan& plan, GateRules rules);
/// Under its own project's policy as it is now, or the one of its latest call while that cannot be read.
GateRules gate_rules_of(Database& store, const Session& session);
bool waits_for_person(Database& store, const Plan& plan, GateRules rules);

/// The policies that a change to a plan may concern. They are read before the write lock is taken.
class PlanPolicies {
 public:
  /// Those of the plan's sessions, in all its copies.
  void read_for_sessions(Database& store, const Plan& plan);
  void read(Database& store, const std::string& root);
  /// Null if it is broken or was not read. That puts a handoff off until its session's next call.
  const Policy* of(const std::string& root) const;

 private:
  std::map<std::string, std::optional<Policy>> m_policies;
};

/// Records what a plan, which was just recorded, does to one of its sessions, and updates both. Takes no lock
/// if that is nothing. `prompted`: a turn starts. Returns whether the plan was handed over now.
bool settle_handoff(Database& store, const Policy& policy, Session& session, Plan& plan,
                    bool prompted = false);
/// The same for every session of a plan that has just changed, and for `handoff.trigger: auto`. Call it under
/// the write lock.
void settle_handoffs(Database& store, const PlanPolicies& policies, Plan& plan);

/// The latest version that someone else wrote while the session had the plan, or 0. At a prompt, a write of
/// its own that no context has followed is taken never to have run.
int64_t foreign_edit(Database& store, const Session& session, const Plan& plan, bool prompted);

}  // namespace planguard
