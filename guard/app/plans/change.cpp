#include "guard/app/plans/change.hpp"

#include "watch/daemon/control.hpp"
#include "watch/plans/recording.hpp"
#include "watch/verify/snapshot.hpp"

namespace planguard {

Plan change_plan(Database& store, const PlanTarget& target, const std::function<Plan(LockedPlan&)>& change) {
  LockedPlan locked(store, target.path, &target.project);
  Plan plan = change(locked);
  locked.commit();
  follow_up_handoffs(store, target.project);
  return plan;
}

void follow_up_handoffs(Database& store, const Project& project) {
  take_handoff_snapshots(store);
  if (project.policy.watch_autostart && !project.policy.handoff_run.empty()) {
    start_watcher_if_absent();
  }
}

}  // namespace planguard
