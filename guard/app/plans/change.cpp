#include "guard/app/plans/change.hpp"

#include "watch/daemon/control.hpp"
#include "watch/plans/record.hpp"

namespace planguard {

Plan change_plan(Database& store, const PlanTarget& target, const std::function<Plan()>& change) {
  std::optional<Transaction> lock;
  lock_plan(store, target.path, lock);
  Plan plan = change();
  lock->commit();
  start_watcher_for_handoffs(target.project);
  return plan;
}

void start_watcher_for_handoffs(const Project& project) {
  if (project.policy.watch_autostart && !project.policy.handoff_run.empty()) {
    start_watcher_if_absent();
  }
}

}  // namespace planguard
