#include "policy/base/text.hpp"
#include "watch/plans/editing.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/record.hpp"

namespace planguard {
namespace {

void publish_mark(Database& store, Plan& plan, PlanStatus before, const PlanMark& mark) {
  save_plan(store, plan);
  if (plan.present && (plan.status != before || mark.rejects)) {
    append_plan_event(store, "plan.status", plan);
  }
  if (mark.rejects) {
    close_gate(store, plan);
  }
  settle_handoffs(store, plan);
}

/// A word on a text holds for that text in every worktree.
void share_marks(Database& store, const Plan& plan, const PlanMark& mark) {
  for (Plan& copy : copies_of_plan(store, plan.id)) {
    if (copy.path != plan.path && !copy.retired &&
        (copy.essence == plan.essence || copy.marked_essence == plan.essence)) {
      const PlanStatus before = copy.status;
      copy.ticked_off = copy.ticked_off && copy.version != plan.version;
      copy.announced = plan.announced;
      take_marks(copy, plan);
      publish_mark(store, copy, before, mark);
    }
  }
}

}  // namespace

Plan mark_plan(Database& store, const std::string& path, const PlanMark& mark,
               std::optional<int64_t> expected_version) {
  check_note_size(mark.note, "note");
  std::optional<Transaction> lock;
  Plan plan = present_plan(lock_plan(store, path, lock));
  check_version(plan, expected_version);
  if (plan.blank && mark.status != PlanStatus::draft) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("the plan {} is blank. Write it first", plan.name()));
  }
  const PlanStatus before = plan.status;
  take_mark(plan, mark);
  publish_mark(store, plan, before, mark);
  share_marks(store, plan, mark);
  lock->commit();
  return plan;
}

Plan mark_plan(Database& store, const std::string& path, PlanStatus status,
               std::optional<int64_t> expected_version) {
  return mark_plan(store, path, PlanMark{status}, expected_version);
}

}  // namespace planguard
