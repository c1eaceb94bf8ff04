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
  if (session.plan_path != path && session.phase != Phase::planning) {
    session.phase = Phase::switched;  // So that Build hears of the plan.
  }
  // A session that was still waiting for the plan to become eligible would get a second handoff.
  for (Session& earlier : sessions_with_plan(store, path)) {
    if (earlier.id != session.id && earlier.phase == Phase::switched) {
      earlier.phase = Phase::finished;
      save_session(store, earlier);
    }
  }
  session.plan_path = path;
  session.pinned = true;
  session.updated = now_ms();
  save_session(store, session);
  introduce_project(store, project);
  plan.session = session.id;
  plan.root = plan.root.empty() ? session.root : plan.root;
  save_plan(store, plan);
  lock->commit();
  return plan;
}

}  // namespace planguard
