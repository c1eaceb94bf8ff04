#include "watch/plans/deciding.hpp"

#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/plans/guarded_writes.hpp"
#include "watch/plans/session_plans.hpp"
#include "watch/plans/status_from_marks.hpp"
#include "watch/store/projects.hpp"

namespace planguard {
namespace {

void add_decision(Database& store, const Plan& plan, Decision& decision) {
  decision.version = plan.version;
  decision.essence = plan.essence;
  decision.scope = plan.write_scope;
  save_decision(store, plan.id, decision);
}

Plan& plan_to_mark(LockedPlan& locked, PlanStatus status, std::optional<int64_t> expected_version) {
  Plan& plan = locked.present();
  check_version(plan, expected_version);
  check_not_blank(plan, status);
  return plan;
}

void publish_mark(LockedPlan& locked, Plan& plan, bool is_news) {
  save_plan(locked.store, plan);
  if (plan.present && is_news) {
    append_plan_event(locked.store, "plan.status", plan);
  }
  settle_handoffs(locked.store, locked.policies, plan);
}

/// A word on a text holds for that text in every worktree.
Plan publish_everywhere(LockedPlan& locked, PlanStatus before, bool rejects) {
  Plan& plan = locked.seen.plan;
  publish_mark(locked, plan, rejects || plan.status != before);
  for (Plan& copy : copies_of_plan(locked.store, plan.id)) {
    if (copy.path != plan.path && !copy.retired &&
        (copy.essence == plan.essence || copy.marked_essence == plan.essence)) {
      const PlanStatus earlier = copy.status;
      copy.ticked_off = copy.ticked_off && copy.version != plan.version;
      copy.announced = plan.announced;
      take_marks(copy, plan);
      publish_mark(locked, copy, rejects || copy.status != earlier);
    }
  }
  return plan;
}

/// One that was still waiting for the plan would get a second handoff.
void supersede_other_sessions(Database& store, const Plan& plan, const std::string& taker) {
  for (Session& earlier : sessions_with_plan(store, plan.path)) {
    if (earlier.id != taker && !earlier.planning) {
      earlier.superseded = true;
      save_session(store, earlier);
    }
  }
}

}  // namespace

void check_not_blank(const Plan& plan, PlanStatus status) {
  if (plan.blank && status != PlanStatus::draft) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("the plan {} is blank. Write it first", plan.name()));
  }
}

bool is_only_away(const Plan& plan) {
  return !plan.present && plan.version > 0 && !plan.retired;
}

Plan mark_plan(LockedPlan& locked, PlanStatus status, std::optional<int64_t> expected_version) {
  Plan& plan = plan_to_mark(locked, status, expected_version);
  const PlanStatus before = plan.status;
  take_mark(plan, status);
  return publish_everywhere(locked, before, false);
}

Plan give_verdict(LockedPlan& locked, Decision verdict, std::optional<int64_t> expected_version) {
  check_note_size(verdict.note, "note");
  const bool rejects = verdict.kind == Decision::Kind::reject;
  // Build goes on while its plan is stashed, so it must be possible to stop it then.
  Plan& plan =
      rejects && is_only_away(locked.seen.plan)
          ? locked.seen.plan
          : plan_to_mark(locked, rejects ? PlanStatus::draft : PlanStatus::approved, expected_version);
  check_version(plan, expected_version);
  const PlanStatus before = plan.status;
  add_decision(locked.store, plan, verdict);
  take_verdict(plan, std::move(verdict));
  return publish_everywhere(locked, before, rejects);
}

void release_session(Database& store, const std::string& session_id, Decision release) {
  change_session(store, session_id, [&](Session& session) {
    const Plan plan = find_plan(store, session.plan_path).value_or(Plan());
    session.release = VerdictMark::now(plan.facts());
    if (plan.version > 0) {
      release.session = session_id;
      add_decision(store, plan, release);
    }
  });
}

Plan give_plan(LockedPlan& locked, const Project& project, const std::string& session_id,
               std::optional<Decision> use) {
  Database& store = locked.store;
  Plan& plan = locked.present();
  Session session = find_session(store, session_id).value_or(Session{.id = session_id, .root = project.root});
  if (!session.parent.empty()) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} is a subagent, which has no plan of its own. Give the plan to {}", session_id,
                            session.parent));
  }
  if (!use) {
    const Plan own = find_plan(store, session.plan_path).value_or(Plan());
    const Limits limits = limits_of(store, session, own, GateRules::of(project.policy));
    session.borrow_plan(plan.facts(), !limits.limited() && !limits.scope);
  } else if (session.plan_path != plan.path) {
    session.change_plan();
  }
  if (session.plan_path != plan.path) {
    session.take_plan(plan.path, PlanSource::agent, plan.version);
  }
  if (use) {
    session.plan_source = PlanSource::fixed;
    session.has_planned = true;
    session.superseded = false;
    session.borrowed.reset();
    use->session = session_id;
    add_decision(store, plan, *use);
  }
  supersede_other_sessions(store, plan, session_id);
  const bool has_called = !session.agent.empty();
  session.updated = now_ms();
  save_session(store, session);

  introduce_project(store, project);
  plan.session = session.id;
  plan.root = plan.root.empty() ? session.root : plan.root;
  save_plan(store, plan);
  // One that has yet to call may turn out to be planning.
  if (const Policy* policy = locked.policies.of(session.root); policy != nullptr && has_called) {
    settle_handoff(store, *policy, session, plan);
  }
  return plan;
}

}  // namespace planguard
