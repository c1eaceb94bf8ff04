#include "guard/app/sessions/visit.hpp"

#include <algorithm>

#include "guard/app/sessions/session_update.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/daemon/control.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/session_plan.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

/// Leaves time to answer within the two seconds that a hook may take.
constexpr int k_store_wait_ms = 1200;

/// Runs `work` on the store, and gives the store up if that fails.
template <typename Work>
void with_store(Visit& visit, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    visit.store_problem = error.what();
    visit.store.reset();
  }
}

/// A plan inside the project goes along with it.
void move_session(Session& session, std::string root) {
  if (!session.root.empty() && is_within(session.plan_path, session.root)) {
    session.plan_path = join_path(root, path_below(session.plan_path, session.root));
  }
  session.root = std::move(root);
}

/// Starts a visit with what the store knows. Returns the stored session.
std::optional<Session> recall(Visit& visit, const Caller& caller, StoreAccess access) {
  std::optional<Session> stored;
  with_store(visit, [&] {
    if (caller.store != nullptr && caller.store->has_value()) {
      visit.store.swap(*caller.store);
      visit.store->limit_total_wait(k_store_wait_ms);
    } else {
      visit.store = open_store(access, k_store_wait_ms);
    }
    stored = find_session(*visit.store, caller.session);
    visit.session = session_after(stored, caller);
    visit.ancestors = ancestors_of(*visit.store, visit.session);
  });
  if (!visit.store) {
    visit.session = session_after(stored, caller);
  }
  // A session keeps its first root, unless the project has been moved away from under it.
  if (visit.session.root.empty() && !visit.ancestors.empty()) {
    visit.session.root = visit.ancestors.front().root;
  }
  if (!is_directory(visit.session.root)) {
    move_session(visit.session,
                 find_project_root(caller.project_directory.empty() ? caller.cwd : caller.project_directory));
  }
  return stored;
}

bool plans_by_name(const Visit& visit, std::string_view agent) {
  return visit.project ? visit.project->policy.is_planning_agent(agent) : lowercase(agent) == "plan";
}

/// Sets the phase, and whether the caller is planning.
void decide_mode(Visit& visit, const Caller& caller, const std::optional<Session>& stored) {
  Session& session = visit.session;
  const bool unchanged_planner =
      !visit.project && stored && stored->phase == Phase::planning && stored->agent == session.agent;
  if (plans_by_name(visit, session.agent) || unchanged_planner) {
    session.phase = Phase::planning;
  } else if (session.phase == Phase::planning ||
             (session.phase == Phase::never_planned && caller.planned_elsewhere)) {
    session.phase = Phase::switched;
  }
  const auto is_planner = [&](const Session& other) {
    return other.phase == Phase::planning || plans_by_name(visit, other.agent);
  };
  visit.under_planner = std::any_of(visit.ancestors.begin(), visit.ancestors.end(), is_planner) ||
                        (caller.parent_agent && plans_by_name(visit, *caller.parent_agent));
  // Only the policy says which agents plan, and only the store knows a mode that the host does not show.
  const bool in_doubt = (!visit.project && session.agent != "build") ||
                        (!visit.store && !caller.agent && !stored && !caller.session.empty());
  visit.planning = session.phase == Phase::planning || visit.under_planner || in_doubt;
}

}  // namespace

Writer Visit::writer() const {
  std::string plan = session.plan_path;
  // Its folder may have been replaced by a link since the plan was named.
  if (!plan.empty() && project && parent_of(plan) != project->policy.plans_directory) {
    plan = join_path(real_path(parent_of(plan)), file_name_of(plan));
  }
  return {session.agent, planning, plan};
}

void Visit::start_watcher() const {
  if (store && project && project->policy.watch_autostart) {
    start_watcher_if_absent();
  }
}

Visit begin_visit(const Caller& caller) {
  Visit visit;
  const std::optional<Session> stored = recall(visit, caller, StoreAccess::write);
  try {
    visit.project =
        visit.store ? load_project_and_cache(visit.session.root) : load_project(visit.session.root);
  } catch (const Error& error) {
    visit.policy_problem = error.what();
  }
  decide_mode(visit, caller, stored);
  if (visit.store) {
    with_store(visit, [&] { record_session(visit, caller, stored); });
  }
  if (!visit.store && !visit.session.parent.empty()) {
    visit.planning = true;
  }
  return visit;
}

Visit preview_visit(const Caller& caller, const std::optional<std::string>& candidate_policy) {
  Visit visit;
  const std::optional<Session> stored = recall(visit, caller, StoreAccess::read);
  if (!visit.store && !caller.session.empty()) {
    throw Error(ErrorCode::storage, visit.store_problem);
  }
  visit.project = load_project(visit.session.root, candidate_policy);
  decide_mode(visit, caller, stored);
  const Policy& policy = visit.project->policy;
  if (!visit.session.plan_path.empty()) {
    visit.session.plan_path = plan_path_under(*visit.store, visit.session, policy.plans_directory);
  } else if (visit.session.parent.empty()) {
    visit.session.plan_path = join_path(policy.plans_directory, policy.plan_filename);
  }
  return visit;
}

}  // namespace planguard
