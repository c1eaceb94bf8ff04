#include "guard/app/plans/change.hpp"

#include "watch/daemon/control.hpp"
#include "watch/plans/record.hpp"

namespace planguard {

Plan change_plan(Database& store, const PlanTarget& target, const std::function<Plan()>& change) {
  record_plan(store, target.path);
  Transaction transaction(store);
  Plan plan = change();
  transaction.commit();
  start_watcher_for_handoffs(target.project);
  return plan;
}

void start_watcher_for_handoffs(const Project& project) {
  if (project.policy.watch_autostart && !project.policy.handoff_run.empty()) {
    start_watcher_if_absent();
  }
}

}  // namespace planguard
