#include "guard/app/sessions/session_change.hpp"

#include "guard/app/sessions/plan_assignment.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/plans/recording.hpp"
#include "watch/store/projects.hpp"

namespace planguard {
namespace {

/// A plan inside the project goes along with it.
void move_session(Session& session, const std::string& root) {
  if (session.root != root && !session.root.empty() && is_within(session.plan_path, session.root)) {
    session.plan_path = join_path(root, path_below(session.plan_path, session.root));
  }
  session.root = root;
}

void see_prompt(Session& session, const Caller& caller) {
  constexpr size_t k_prompt_kept = 200;
  if (!caller.turn.empty() && session.turn != fingerprint(caller.turn)) {
    session.turn = fingerprint(caller.turn);
    session.marks_prompts = true;
    session.idle = false;
    // The person has spoken since, unless this is the prompt that the wish itself has made.
    if (session.wish && session.wish->step == TurnWish::Step::started) {
      session.wish->step = TurnWish::Step::prompted;
    } else {
      session.wish.reset();
    }
  }
  // It has started by itself, and another turn would talk over whatever it stops to ask.
  if (caller.calls_tool && !session.planning && session.wish && session.wish->builds &&
      session.wish->step == TurnWish::Step::wished) {
    session.wish.reset();
  }
  session.idle = session.idle && !caller.calls_tool;
  if (session.first_prompt.empty()) {
    session.first_prompt = shorten(trim(caller.prompt), k_prompt_kept);
  }
}

/// A subagent's call may be the first that planguard hears of its parent.
void record_unknown_parent(Visit& visit, const SessionChange& change) {
  const Caller& caller = change.caller;
  Transaction transaction(*visit.store);
  if (!find_session(*visit.store, caller.parent)) {
    Session parent{.id = caller.parent,
                   .host = caller.host,
                   .root = visit.session.root,
                   .agent = lowercase(*caller.parent_agent),
                   .last_rules = visit.session.last_rules,
                   .updated = change.time};
    parent.see_mode(visit.under_planner, change.time);
    save_session(*visit.store, parent);
  }
  transaction.commit();
}

}  // namespace

bool SessionChange::plans_by_name(std::string_view agent) const {
  return policy != nullptr ? policy->is_planning_agent(agent) : lowercase(agent) == "plan";
}

Session SessionChange::applied_to(const std::optional<Session>& stored) const {
  Session session = stored.value_or(Session{.id = caller.session});
  session.host = session.host.empty() ? caller.host : session.host;
  if (!caller.parent.empty() && caller.parent != caller.session) {
    session.parent = caller.parent;
    session.plan_path.clear();
  }
  move_session(session, root);
  session.worktree = worktree;
  session.last_rules = policy != nullptr ? GateRules::of(*policy) : session.last_rules;
  if (origin && session.parent.empty() && session.forked_from.empty()) {
    session.forked_from = origin->id;
    session.last_rules = policy != nullptr ? session.last_rules : origin->last_rules;
    static_cast<SessionFacts&>(session) = after_forking(session, *origin, origin_plan, session.last_rules);
  }
  if (pending) {
    catch_up(session, *pending, time);
  }

  const std::string earlier_agent = session.agent;
  session.agent = lowercase(trim(caller.agent.value_or(session.agent)));
  session.agent = session.agent.empty() ? "build" : session.agent;
  // Only the policy says which agents plan.
  const bool still_plans = policy == nullptr && session.planning && session.agent == earlier_agent;
  if (caller.planned_unseen) {
    session.see_mode(true, time);
  }
  session.see_mode(plans_by_name(session.agent) || still_plans, time);
  session.has_planned = session.has_planned || caller.planned_elsewhere;
  if (session.parent.empty()) {
    see_prompt(session, caller);
  }
  return session;
}

void record_session(Visit& visit, const SessionChange& change, const std::optional<Session>& stored,
                    const HookMemory& stored_memory, const std::optional<HookMemory>& memory) {
  Database& store = *visit.store;
  const Caller& caller = change.caller;
  if (!caller.parent.empty() && caller.parent_agent && visit.ancestors.empty()) {
    record_unknown_parent(visit, change);
  }
  std::optional<PlanAssignment> assignment;
  if (visit.project && visit.session.parent.empty()) {
    // A tool call in the middle of a turn has nothing to tell the watcher that the next context will not.
    if (!caller.calls_tool || visit.session != stored) {
      register_project(store, *visit.project);
    }
    assignment.emplace(store, *visit.project, caller);
    // Whether ticks finish a plan depends on who made them, so those made so far are recorded first.
    if (stored && !stored->plan_path.empty() && stored->planning != visit.session.planning) {
      const Plan plan = follow_plan(store, stored->plan_path).plan;
      if (visit.session.planning && plan.status == PlanStatus::done) {
        assignment->leave_finished(plan);
      }
    }
  }
  const auto placed = [&](Session session) {
    if (assignment) {
      assignment->place(session);
    }
    return session;
  };

  if (const Session foreseen = placed(visit.session); foreseen != stored ||
                                                      (assignment && foreseen.plan_path.empty()) ||
                                                      (memory && memory != stored_memory)) {
    Transaction transaction(store);
    const std::optional<Session> latest = find_session(store, caller.session);
    Session session = placed(change.applied_to(latest));
    if (assignment && session.plan_path.empty()) {
      assignment->name_new_plan(session);
    }
    if (session != latest) {
      session.updated = change.time;
      save_session(store, session);
    }
    save_hook_memory(store, session.id, stored_memory, memory.value_or(stored_memory));
    transaction.commit();
    visit.session = std::move(session);
  }
  if (assignment) {
    assignment->bring_text(visit.session, stored, change.origin);
    visit.plan_problem = assignment->save_from_chat(visit.session);
    assignment->take_named_plan(visit.session);
  }
}

bool ModeNote::write(const Visit& visit) {
  const Caller& caller = m_change.caller;
  const Session& session = visit.session;
  // Some hosts name a fork's origin only once.
  const bool has_planned = (m_noted && m_noted->has_planned) || caller.planned_unseen || session.planning ||
                           caller.planned_elsewhere || (m_change.origin && visit.held);
  // A call that shows no agent, as the MCP server's, leaves it open who switched.
  const bool by_tool = caller.switched_by_tool || (!caller.agent && m_noted && m_noted->by_tool);
  const PendingMode mode{session.agent, session.planning, has_planned, visit.limited, by_tool};
  try {
    if (m_noted != mode) {
      note_pending_mode(session.id, mode);
      m_noted = mode;
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

void ModeNote::remove() const {
  if (m_noted) {
    remove_pending_mode(m_change.caller.session, *m_noted);
  }
}

}  // namespace planguard
