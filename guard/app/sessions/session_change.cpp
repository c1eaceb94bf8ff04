#include "guard/app/sessions/session_change.hpp"

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

/// A plan inside the project goes along with it.
void move_session(Session& session, const std::string& root) {
  if (session.root != root && !session.root.empty() && is_within(session.plan_path, session.root)) {
    session.plan_path = join_path(root, path_below(session.plan_path, session.root));
  }
  session.root = root;
}

}  // namespace

bool SessionChange::plans_by_name(std::string_view agent) const {
  return policy != nullptr ? policy->is_planning_agent(agent) : lowercase(agent) == "plan";
}

Session SessionChange::applied_to(const std::optional<Session>& stored) const {
  using namespace session_event;
  Session session = stored.value_or(Session{.id = caller.session});
  if (pending) {
    catch_up(session, *pending);
  }
  session.host = session.host.empty() ? caller.host : session.host;
  if (!caller.parent.empty() && caller.parent != caller.session) {
    session.parent = caller.parent;
    session.plan_path.clear();
  }
  move_session(session, root);
  session.worktree = worktree;

  const std::string earlier_agent = session.agent;
  session.agent = lowercase(trim(caller.agent.value_or(session.agent)));
  session.agent = session.agent.empty() ? "build" : session.agent;
  // Only the policy says which agents plan.
  const bool still_plans =
      policy == nullptr && session.phase == Phase::planning && session.agent == earlier_agent;
  if (caller.planned_unseen) {
    session.apply(ModeSeen{true});
  }
  session.apply(ModeSeen{plans_by_name(session.agent) || still_plans});
  if (caller.planned_elsewhere) {
    session.apply(PlannedElsewhere{});
  }
  if (policy != nullptr) {
    // A subagent is held through its ancestors.
    session.apply(GateSeen{session.parent.empty() ? policy->handoff_gate : HandoffGate::off});
  }
  if (origin && session.parent.empty() && session.forked_from.empty()) {
    session.forked_from = origin->id;
    session.apply(Forked{*origin});
    session.scope = session.phase == Phase::planning ? std::nullopt : origin->scope;
  }
  return session;
}

}  // namespace planguard
