#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/plans/editing.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/record.hpp"
#include "watch/plans/session_plan.hpp"
#include "watch/store/projects.hpp"

namespace planguard {

Plan adopt_plan(Database& store, const Project& project, const std::string& path,
                const std::string& session_id) {
  std::optional<Transaction> lock;
  Plan plan = present_plan(lock_plan(store, path, lock));
  Session session = find_session(store, session_id).value_or(Session{.id = session_id, .root = project.root});
  if (!session.parent.empty()) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} is a subagent, which has no plan of its own. Give the plan to {}", session_id,
                            session.parent));
  }
  if (session.plan_path != path) {
    session.apply(session_event::Adopted{});
    session.scope.reset();
    session.edits = {plan.version};
    session.chat_version = session.briefing = 0;
  }
  // A session that was still waiting for the plan to become eligible would get a second handoff.
  for (const Session& earlier : sessions_with_plan(store, path)) {
    if (earlier.id != session.id) {
      change_session(store, earlier.id,
                     [](Session& latest) { latest.apply(session_event::AdoptedByAnother{}); });
    }
  }
  session.named_by_host = false;
  session.plan_path = path;
  session.pinned = true;
  session.updated = now_ms();
  save_session(store, session);
  introduce_project(store, project);
  plan.session = session.id;
  plan.root = plan.root.empty() ? session.root : plan.root;
  save_plan(store, plan);
  // A held session's next call may be a write. One that has yet to call gets its handoff then.
  if (is_held(session)) {
    settle_handoff(store, project.policy, session, plan);
  }
  lock->commit();
  return plan;
}

}  // namespace planguard
