#include "watch/plans/handoff.hpp"

#include <algorithm>
#include <set>
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/plans_at_hand.hpp"
#include "watch/plans/session_plans.hpp"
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
  return policy.handoff_trigger == HandoffTrigger::automatic && !plan.announced &&
         is_eligible(plan.facts(), policy.handoff_require);
}

/// Under the write lock, with the plan as it is stored.
void announce(Database& store, const Policy& policy, Plan& plan) {
  if (awaits_announcement(plan, policy)) {
    plan.announced = true;
    save_plan(store, plan);
    record_handoff(store, policy, plan, plan.session);
  }
}

bool is_rejected_since(Database& store, const VerdictMark& mark) {
  return std::ranges::any_of(copies_of_plan(store, mark.plan),
                             [&](const Plan& copy) { return copy.facts().last_rejection > mark.number; });
}

}  // namespace

PlanFacts facts_for(Database& store, const Session& session, const Plan& plan) {
  PlanFacts facts = plan.facts();
  if (plan.team.assumes_no_builder && facts.status == PlanStatus::approved) {
    facts.status = PlanStatus::draft;  // Until the votes are counted again, with this session in mind.
  }
  for (const OriginalPlan& original : session.originals) {
    // No later approval of the original counts, since that may be for another text than the fork has.
    if (original.at.plan != plan.id && is_rejected_since(store, original.at)) {
      facts.origin_rejected = true;
      facts.rejected |= facts.last_approval == 0 && facts.essence == original.essence;
    }
  }
  return facts;
}

SessionFacts facts_of_top(const Session& top) {
  return top.parent.empty() ? static_cast<const SessionFacts&>(top) : SessionFacts();
}

Limits limits_of(Database& store, const Session& session, const Plan& plan, GateRules rules) {
  return limits_of(facts_of_top(session), facts_for(store, session, plan), rules);
}

GateRules gate_rules_of(Database& store, const Session& session) {
  PlanPolicies policies;
  policies.read(store, session.root);
  const Policy* policy = policies.of(session.root);
  return policy != nullptr && is_directory(session.root) ? GateRules::of(*policy) : session.last_rules;
}

bool waits_for_person(Database& store, const Plan& plan, GateRules rules) {
  PlanActivity activity{.is_ticked_off =
                            plan.progress.total > 0 && plan.progress.done == plan.progress.total};
  // Its sessions are only ever a reason not to wait, so most plans need no look at them.
  if (!waits_for_person(plan.facts(), {}, rules) || is_from_before(plan)) {
    return false;
  }
  for (const Session& session : sessions_with_plan(store, plan.path)) {
    const Limits limits = limits_of(store, session, plan, rules);
    activity.is_being_planned |=
        session.planning && !session.idle && (plan.session.empty() || plan.session == session.id);
    activity.is_being_built |= limits.stage == Stage::building;
    // Boxes that its planner ticked are no work done.
    activity.is_ticked_off &= limits.stage != Stage::waiting;
  }
  return waits_for_person(plan.facts(), activity, rules);
}

void PlanPolicies::read(Database& store, const std::string& root) {
  if (root.empty() || m_policies.contains(root) || store.in_transaction()) {
    return;
  }
  const std::string user_policy = user_policy_of(store, root);
  try {
    m_policies[root] = load_project_under(root, user_policy).policy;
  } catch (const Error&) {
    m_policies[root] = std::nullopt;
  }
}

void PlanPolicies::read_for_sessions(Database& store, const Plan& plan) {
  std::set<std::string> paths{plan.path};
  for (const Plan& copy : plan.id == 0 ? std::vector<Plan>() : copies_of_plan(store, plan.id)) {
    paths.insert(copy.path);
  }
  for (const std::string& path : paths) {
    for (const Session& session : sessions_with_plan_named(store, file_name_of(path))) {
      // A plan that follows the policy may turn up in another folder.
      if (session.plan_path == path ? !session.planning
                                    : plan.session.empty() && session.plan_source == PlanSource::policy) {
        read(store, session.root);
      }
    }
  }
}

const Policy* PlanPolicies::of(const std::string& root) const {
  const auto found = m_policies.find(root);
  return found == m_policies.end() || !found->second ? nullptr : &*found->second;
}

bool settle_handoff(Database& store, const Policy& policy, Session& session, Plan& plan, bool prompted) {
  const GateRules rules = GateRules::of(policy);
  if (after_seeing(session, facts_for(store, session, plan), rules, prompted) == session &&
      !awaits_announcement(plan, policy)) {
    return false;
  }
  Transaction transaction(store);
  // A person may have rejected or approved it since it was read.
  plan = find_plan(store, plan.path).value_or(plan);
  announce(store, policy, plan);
  bool is_handed_over = false;
  const Session settled = change_session(store, session.id, [&](Session& latest) {
    if (latest.plan_path != plan.path) {
      return;
    }
    const PlanFacts facts = facts_for(store, latest, plan);
    const SessionFacts before =
        std::exchange<SessionFacts>(latest, after_seeing(latest, facts, rules, prompted));
    is_handed_over = is_new_handoff(before, latest, facts, rules);
    if (is_handed_over) {
      latest.edits = {plan.version};
      save_baseline(store, {session.id, plan.id, plan.version, now_ms()});
      if (policy.handoff_trigger == HandoffTrigger::on_switch) {
        record_handoff(store, policy, plan, session.id);
      }
    }
  });
  transaction.commit();
  session = settled;
  return is_handed_over;
}

void settle_handoffs(Database& store, const PlanPolicies& policies, Plan& plan) {
  for (Session& session : sessions_with_plan(store, plan.path)) {
    if (const Policy* policy = policies.of(session.root)) {
      settle_handoff(store, *policy, session, plan);
    }
  }
  if (const Policy* policy = policies.of(plan.root)) {
    announce(store, *policy, plan);
  }
}

int64_t foreign_edit(Database& store, const Session& session, const Plan& plan, bool prompted) {
  const EditTally& known = session.edits;
  const int64_t counted = store.writable() ? take_own_edits(session.id) : own_edits_of(session.id);
  const int64_t own_edits = prompted ? 0 : counted;
  EditTally seen{plan.version, known.foreign_version};
  if (known.seen_version > 0 && plan.version - known.seen_version > own_edits) {
    seen.foreign_version = plan.version;
  } else if (own_edits > 0 && (!session.handoff || session.handoff->course != Handoff::Course::under_way)) {
    // A planner is told to read before it writes. Build may only be ticking a box.
    seen.foreign_version = 0;
  }
  try {
    if (seen != known && store.writable()) {
      change_session(store, session.id, [&](Session& latest) { latest.edits = seen; });
    }
  } catch (const Error&) {
    count_own_edits(session.id, own_edits);  // The next context needs the count.
    throw;
  }
  return seen.foreign_version;
}

}  // namespace planguard
