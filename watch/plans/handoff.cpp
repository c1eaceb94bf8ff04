#include "watch/plans/handoff.hpp"

#include "policy/base/error.hpp"
#include "watch/os/clock.hpp"
#include "watch/plans/session_plan.hpp"
#include "watch/store/baselines.hpp"
#include "watch/store/handoff_runs.hpp"
#include "watch/store/own_edits.hpp"
#include "watch/store/projects.hpp"

namespace planguard {
namespace {

void record_handoff(Database& store, const Policy& policy, Plan plan, const std::string& session) {
  plan.session = session;
  const int64_t seq = append_plan_event(store, "handoff", plan);
  if (!policy.handoff_run.empty()) {
    queue_run(store, seq);
  }
}

bool awaits_announcement(const Plan& plan, const Policy& policy) {
  return policy.handoff_trigger == HandoffTrigger::automatic && !plan.announced && is_eligible(plan, policy);
}

void announce(Database& store, const Policy& policy, Plan& plan) {
  if (awaits_announcement(plan, policy)) {
    plan.announced = true;
    if (claim_announcement(store, plan)) {
      record_handoff(store, policy, plan, plan.session);
    }
  }
}

std::optional<Project> project_if_readable(Database& store, const std::string& root) {
  if (root.empty()) {
    return std::nullopt;
  }
  const std::string user_policy = user_policy_of(store, root);
  try {
    return load_project_under(root, user_policy);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

bool is_eligible(const Plan& plan, const Policy& policy) {
  return plan.is_open() && !plan.is_rejected() && meets(plan.status, policy.handoff_require);
}

Session session_after_plan(Session session, const Plan& plan, const Policy& policy) {
  const Phase before = session.phase;
  session.apply(session_event::PlanSeen{plan.version, is_eligible(plan, policy),
                                        !plan.present || plan.status == PlanStatus::done});
  if (session.phase != Phase::handed_off) {
    return session;
  }
  if (before != Phase::handed_off) {
    session.edits = {plan.version};
  }
  // After the handoff only an approval moves the scope. Build can edit the text.
  const bool is_handed_now = before != Phase::handed_off && before != Phase::finished;
  if (is_handed_now || (plan.approved_version > 0 && !session.released)) {
    session.scope = plan.binding_scope().patterns;
  }
  return session;
}

void settle_handoff(Database& store, const Policy& policy, Session& session, Plan& plan) {
  if (session_after_plan(session, plan, policy) == session && !awaits_announcement(plan, policy)) {
    return;
  }
  Transaction transaction(store);
  // A person may have rejected or approved it since it was read.
  plan = find_plan(store, plan.path).value_or(plan);
  announce(store, policy, plan);
  const Session settled = change_session(store, session.id, [&](Session& latest) {
    const Session before = latest;
    latest = latest.plan_path == plan.path ? session_after_plan(latest, plan, policy) : latest;
    if (is_new_handoff(before, latest)) {
      save_baseline(store, {session.id, plan.id, plan.version, now_ms()});
      if (policy.handoff_trigger == HandoffTrigger::on_switch) {
        record_handoff(store, policy, plan, session.id);
      }
    }
  });
  transaction.commit();
  session = settled;
}

void settle_handoffs(Database& store, Plan& plan) {
  for (Session& session : sessions_with_plan(store, plan.path)) {
    const bool may_change = session.phase != Phase::planning &&
                            (session.phase != Phase::never_planned || session.gate == HandoffGate::all);
    if (const auto project = may_change ? project_if_readable(store, session.root) : std::nullopt) {
      settle_handoff(store, project->policy, session, plan);
    }
  }
  const bool may_be_announced = !plan.announced && meets(plan.status, HandoffRequirement::ready);
  if (const auto project = may_be_announced ? project_if_readable(store, plan.root) : std::nullopt) {
    announce(store, project->policy, plan);
  }
}

void close_gate(Database& store, const Plan& plan) {
  for (const Session& session : sessions_with_plan(store, plan.path)) {
    change_session(store, session.id, [](Session& latest) { latest.apply(session_event::Rejected{}); });
  }
}

int64_t foreign_edit(Database& store, const Session& session, const Plan& plan) {
  const EditTally& known = session.edits;
  const int64_t own_edits = own_edits_of(session.id);
  EditTally seen{plan.version, known.foreign_version};
  if (known.seen_version > 0 && plan.version - known.seen_version > own_edits) {
    seen.foreign_version = plan.version;
  } else if (own_edits > 0 && session.phase != Phase::handed_off) {
    // A planner is told to read before it writes. Build may only be ticking a box.
    seen.foreign_version = 0;
  }
  if (seen != known && store.writable()) {
    change_session(store, session.id, [&](Session& latest) { latest.edits = seen; });
  }
  // Only now: if the store refused the change, the next context needs the count.
  if (own_edits > 0 && store.writable()) {
    clear_own_edits(session.id);
  }
  return seen.foreign_version;
}

}  // namespace planguard
