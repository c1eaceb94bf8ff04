#include "guard/app/plans/writing.hpp"

#include "guard/app/plans/reading.hpp"
#include "watch/daemon/control.hpp"
#include "watch/os/terminal.hpp"
#include "watch/plans/guarded_writes.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/team/sharing.hpp"
#include "watch/verify/snapshot.hpp"

namespace planguard {
namespace {

void refuse_approved(std::optional<PlanStatus> status) {
  if (status == PlanStatus::approved) {
    throw Error(ErrorCode::invalid_argument, "only `planguard plans approve` approves a plan");
  }
}

/// The file and the store cannot share a transaction, so the status is checked first and set afterwards, on
/// the version just written.
Plan write_draft(Database& store, const Actor& actor, const PlanTarget& target, const PlanDraft& draft,
                 PlanWrite write) {
  require_person(actor, "change a plan this way");
  refuse_approved(draft.status);
  write.content = draft.content;
  write.title = draft.title;
  write.author = draft.author;
  write.writer = {user_name(), actor.via};
  Plan plan = write_plan(store, target.project, target.path, write);
  if (draft.status) {
    return set_plan_status(store, actor, target, *draft.status, plan.version);
  }
  follow_up_handoffs(store, target.project);
  return plan;
}

}  // namespace

Plan create_plan(Database& store, const Actor& actor, const Project& project, const std::string& name,
                 const PlanDraft& draft) {
  return write_draft(store, actor, {project, shared_plan_path(project, name)}, draft,
                     {.expected_version = 0});
}

Plan update_plan(Database& store, const Actor& actor, const PlanTarget& target, const PlanDraft& draft,
                 std::optional<int64_t> expected_version) {
  return write_draft(store, actor, target, draft, {.expected_version = expected_version, .must_exist = true});
}

Plan restore_plan(Database& store, const Actor& actor, const PlanTarget& target, int64_t version,
                  std::optional<int64_t> expected_version) {
  const PlanDraft draft{revision_text(store, record_plan(store, target.path).plan, version)};
  return write_draft(store, actor, target, draft, {.expected_version = expected_version, .restores = true});
}

Plan set_plan_status(Database& store, const Actor& actor, const PlanTarget& target, PlanStatus status,
                     std::optional<int64_t> expected_version) {
  require_person(actor, "set a status");
  refuse_approved(status);
  plan_at(store, target);  // The mark comes after what the team has said.
  Plan plan = change_plan(store, target, [&](LockedPlan& locked) {
    claim_plan(locked, target.project);
    return mark_plan(locked, status, expected_version);
  });
  share_status(store, target.project, plan, actor.via);
  return plan;
}

Plan remove_plan(Database& store, const Actor& actor, const PlanTarget& target,
                 std::optional<int64_t> expected_version) {
  require_person(actor, "delete a plan");
  return change_plan(store, target,
                     [&](LockedPlan& locked) { return delete_plan(locked, expected_version); });
}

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
