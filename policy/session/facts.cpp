#include "policy/session/facts.hpp"

#include <algorithm>

namespace planguard {

VerdictMark VerdictMark::now(const PlanFacts& plan) {
  return {plan.id, std::max(plan.last_approval, plan.last_rejection)};
}

void SessionFacts::see_mode(bool plans, int64_t now_ms) {
  if (plans && !planning) {
    has_planned = true;
    entered_plan = now_ms;
    superseded = false;
    release.reset();
    if (handoff) {
      handoff->course = Handoff::Course::replanned;
    }
  }
  planning = plans;
}

void SessionFacts::change_plan() {
  has_planned = true;
  superseded = false;
  handoff.reset();
  release.reset();
  borrowed.reset();
  originals.clear();
}

void SessionFacts::borrow_plan(const PlanFacts& plan, bool was_free) {
  // A person has freed the session and approved the plan, so the plan only scopes it.
  const bool is_vouched_for = release && was_free && plan.status == PlanStatus::approved;
  const bool had_planned = has_planned && !was_free;
  change_plan();
  if (!is_vouched_for) {
    borrowed = {VerdictMark::now(plan), plan.essence, had_planned};
  }
}

}  // namespace planguard
