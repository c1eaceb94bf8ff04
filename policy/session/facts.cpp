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
}

void SessionFacts::borrow_plan(const PlanFacts& plan) {
  borrowed = {VerdictMark::now(plan), plan.essence, has_planned};
  has_planned = true;
}

}  // namespace planguard
