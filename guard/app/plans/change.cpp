#include "guard/app/plans/change.hpp"

#include "watch/daemon/control.hpp"
#include "watch/plans/record.hpp"
#include "watch/verify/snapshot.hpp"

namespace planguard {

Plan change_plan(Database& store, const PlanTarget& target, const std::function<Plan()>& change) {
  std::optional<Transaction> lock;
  lock_plan(store, target.path, lock);
  Plan plan = change();
  lock->commit();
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
