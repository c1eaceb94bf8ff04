#include "policy/session/limits.hpp"

#include <algorithm>
#include <array>

namespace planguard {
namespace {

using Course = Handoff::Course;

bool needs_plan(const SessionFacts& session, GateRules rules) {
  return session.has_planned || rules.gate == HandoffGate::all;
}

HandoffRequirement strictest_met(PlanStatus status) {
  return status == PlanStatus::approved ? HandoffRequirement::approved
         : status == PlanStatus::ready  ? HandoffRequirement::ready
                                        : HandoffRequirement::written;
}

/// A person has approved it since, or the session has made it its own where writing a plan is enough.
bool is_vouched_for(const BorrowedPlan& borrowed, const PlanFacts& plan, GateRules rules) {
  return borrowed.at.precedes(plan, plan.last_approval) ||
         (rules.require != HandoffRequirement::approved && plan.present && plan.essence != borrowed.essence);
}

/// A prompt or a fork can be the model's own doing, so what it brings opens no gate that was shut.
bool is_only_borrowed(const SessionFacts& session, const PlanFacts& plan, GateRules rules) {
  const auto& borrowed = session.borrowed;
  return borrowed && !is_vouched_for(*borrowed, plan, rules) &&
         (rules.gate == HandoffGate::all || (rules.gate == HandoffGate::planned && borrowed->had_planned));
}

bool was_rejected_since(const Handoff& handoff, const PlanFacts& plan) {
  return (plan.origin_rejected && (handoff.at.plan != plan.id || plan.rejected)) ||
         handoff.at.precedes(plan, plan.last_rejection);
}

/// Null once the session has returned to Plan.
const Handoff* present_handoff(const SessionFacts& session) {
  return session.handoff && session.handoff->course != Course::replanned ? &*session.handoff : nullptr;
}

/// The approval that it rested on has ceased to count, as after a change to `team.approvers`.
bool lost_its_approval(const Handoff& handoff, const PlanFacts& plan) {
  return plan.team.counted && plan.present && handoff.at.plan == plan.id &&
         plan.last_approval < handoff.at.number;
}

bool is_outgrown(const Handoff& handoff, const PlanFacts& plan) {
  return handoff.provisional && plan.present && plan.essence != handoff.essence;
}

/// Build's own edits to a whole plan do not take it back.
bool handoff_stands(const SessionFacts& session, const PlanFacts& plan, HandoffRequirement require) {
  const Handoff* handoff = present_handoff(session);
  return handoff != nullptr && handoff->met >= require && !was_rejected_since(*handoff, plan) &&
         !is_outgrown(*handoff, plan) &&
         (require != HandoffRequirement::approved || !lost_its_approval(*handoff, plan));
}

/// Without prompts nothing tells when Build's turn is over, so then it is at once.
bool has_ended(const SessionFacts& session, const PlanFacts& plan, bool prompted) {
  return (session.handoff && session.handoff->course == Course::plan_ended) ||
         (plan.is_over() && (prompted || !session.marks_prompts));
}

/// Only an approval moves it, since Build can edit the text. A reject leaves it, until a return to Plan.
Scope binding_scope(const SessionFacts& session, const PlanFacts& plan, bool is_handed_over) {
  if (plan.last_approval > 0 && (plan.withdrawn_at == 0 || plan.withdrawn_at >= session.entered_plan)) {
    return plan.approved_scope;
  }
  const Handoff* handoff = present_handoff(session);
  return handoff != nullptr ? handoff->scope : is_handed_over ? plan.scope : std::nullopt;
}

Obstacle obstacle_of(const PlanFacts& plan, GateRules rules) {
  if (!plan.present) {
    return plan.version == 0 ? Obstacle::unwritten : Obstacle::deleted;
  }
  if (plan.blank || plan.status == PlanStatus::done) {
    return plan.blank ? Obstacle::unwritten : Obstacle::done;
  }
  if (plan.rejected) {
    return Obstacle::rejected;
  }
  return meets(plan.status, rules.require)            ? Obstacle::borrowed
         : rules.require == HandoffRequirement::ready ? Obstacle::unready
                                                      : Obstacle::unapproved;
}

/// The handoff of an eligible plan, which may only continue the one that the session has.
Handoff handoff_now(const SessionFacts& session, const PlanFacts& plan) {
  Handoff handoff{VerdictMark::now(plan),     plan.essence,
                  strictest_met(plan.status), binding_scope(session, plan, true),
                  Course::under_way,          plan.version};
  handoff.provisional = plan.partial && plan.status != PlanStatus::draft;
  const auto& last = session.handoff;
  if (!last || last->at.plan != plan.id || was_rejected_since(*last, plan) || is_outgrown(*last, plan)) {
    return handoff;
  }
  if (last->course == Course::under_way && last->met >= handoff.met && handoff.at == last->at) {
    return *last;
  }
  handoff.resumed = last->version == plan.version && (last->course == Course::replanned || last->resumed);
  return handoff;
}

}  // namespace

std::string_view name_of(Stage stage) {
  constexpr std::array<std::string_view, 5> k_names{"unplanned", "planning", "waiting", "building",
                                                    "finished"};
  return k_names.at(static_cast<size_t>(stage));
}

std::string_view name_of(Obstacle obstacle) {
  constexpr std::array<std::string_view, 8> k_names{"none",     "unwritten", "deleted",    "done",
                                                    "rejected", "unready",   "unapproved", "borrowed"};
  return k_names.at(static_cast<size_t>(obstacle));
}

bool is_eligible(const PlanFacts& plan, HandoffRequirement require) {
  return plan.is_open() && !plan.rejected && meets(plan.status, require);
}

bool may_take_another_plan(const Limits& limits, GateRules rules) {
  return !limits.scope || (rules.gate != HandoffGate::off && rules.require == HandoffRequirement::approved);
}

bool plan_matters(const SessionFacts& session, GateRules rules) {
  return !session.planning && needs_plan(session, rules);
}

Limits limits_of(const SessionFacts& stored, const PlanFacts& plan, GateRules rules, bool prompted) {
  const SessionFacts session = after_seeing(stored, plan, rules, prompted);
  Limits limits{.stage = session.planning ? Stage::planning : Stage::unplanned,
                .released = session.release && !session.release->precedes(plan, plan.last_rejection)};
  if (!plan_matters(session, rules)) {
    return limits;
  }
  const bool counts = !is_only_borrowed(session, plan, rules);
  const bool eligible = counts && is_eligible(plan, rules.require);
  const bool stands = counts && handoff_stands(session, plan, rules.require);
  const bool is_open =
      eligible || (stands && (rules.gate != HandoffGate::all || !has_ended(session, plan, false)));
  limits.stage = stands && plan.is_over() ? Stage::finished : is_open ? Stage::building : Stage::waiting;
  limits.held = rules.gate != HandoffGate::off && !limits.released && !is_open;
  limits.obstacle = is_open ? Obstacle::none : obstacle_of(plan, rules);
  limits.team = is_open ? TeamFacts() : plan.team;
  limits.scope = limits.released ? std::nullopt : binding_scope(session, plan, eligible);
  return limits;
}

SessionFacts after_seeing(SessionFacts session, const PlanFacts& plan, GateRules rules, bool prompted) {
  if (!plan_matters(session, rules)) {
    return session;
  }
  if (session.borrowed && session.borrowed->at.precedes(plan, plan.last_approval)) {
    session.borrowed.reset();
  }
  if (is_eligible(plan, rules.require) && !is_only_borrowed(session, plan, rules)) {
    session.handoff = handoff_now(session, plan);
    session.has_planned = true;
  }
  if (session.handoff && session.handoff->course == Course::under_way) {
    Handoff& handoff = *session.handoff;
    handoff.course = has_ended(session, plan, prompted) ? Course::plan_ended : handoff.course;
    handoff.resumed = handoff.resumed && handoff.version == plan.version;
    handoff.version = plan.version;
  }
  return session;
}

bool is_new_handoff(const SessionFacts& before, const SessionFacts& after, const PlanFacts& plan,
                    GateRules rules) {
  const auto has_own = [&](const SessionFacts& session) {
    return handoff_stands(session, plan, rules.require) && session.handoff->at.plan == plan.id;
  };
  return !has_own(before) && has_own(after) && !after.handoff->resumed && !after.superseded;
}

SessionFacts after_forking(SessionFacts fork, const SessionFacts& origin, const PlanFacts& plan,
                           GateRules rules) {
  // The copy is a draft, which must not pass where the plan itself would not.
  if (plan.rejected || plan.status == PlanStatus::done || origin.borrowed) {
    fork.borrowed = {.essence = plan.essence,
                     .had_planned = !origin.borrowed || origin.borrowed->had_planned};
  }
  // A verdict that the origin has met with, or has had for itself, settles what came before it.
  if (!plan.origin_rejected && plan.last_approval == 0) {
    fork.originals = origin.originals;
  }
  if (plan.version > 0) {
    fork.originals.push_back({VerdictMark::now(plan), plan.essence});
  }
  if (fork.has_planned) {
    return fork;
  }
  SessionFacts building = origin;
  building.planning = false;
  building = after_seeing(building, plan, rules, true);
  const Limits limits = limits_of(building, plan, rules);
  fork.has_planned = building.has_planned;
  if (limits.released && !origin.planning) {
    fork.release.emplace();
  }
  const Scope scope = binding_scope(building, plan, false);
  if (!origin.planning && handoff_stands(building, plan, HandoffRequirement::written)) {
    fork.handoff = building.handoff;
    fork.handoff->scope = scope;
    if (fork.borrowed && !origin.borrowed) {
      fork.borrowed->had_planned = false;  // The plan is done, which shuts only the gate for all.
    }
  } else if (scope || present_handoff(building) != nullptr) {
    fork.handoff = {.at = VerdictMark::now(plan), .scope = scope};
  }
  return fork;
}

bool waits_for_person(const PlanFacts& plan, PlanActivity activity, GateRules rules) {
  if (!plan.is_open() || plan.rejected || plan.status == PlanStatus::approved) {
    return false;
  }
  const bool needs_yes = rules.require == HandoffRequirement::approved;
  if (needs_yes && plan.team.needs_others) {
    return false;
  }
  if (plan.status == PlanStatus::ready) {
    return needs_yes || !activity.is_being_built;
  }
  const bool was_reviewed = plan.last_approval > 0 || plan.last_rejection > 0;
  const bool holds_build = rules.require == HandoffRequirement::ready && rules.gate != HandoffGate::off &&
                           !activity.is_being_built;
  return !activity.is_being_planned && !activity.is_ticked_off && (needs_yes || was_reviewed || holds_build);
}

}  // namespace planguard
