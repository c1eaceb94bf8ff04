#include "guard/app/sessions/engine.hpp"

#include "guard/app/judge/judge.hpp"
#include "policy/base/error.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/reminder.hpp"
#include "watch/memory/briefing.hpp"
#include "watch/memory/checkpoint_store.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/record.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_briefing_note = "briefing";
/// The reminder changes while the briefing stays, so it has a fixed share of the limit.
constexpr size_t k_briefing_budget = k_max_context - 2000;

Visit visit_and_start_watcher(const Caller& caller) {
  Visit visit = begin_visit(caller);
  visit.start_watcher();
  return visit;
}

std::string plan_file_of(const Visit& visit) {
  return visit.store && visit.project ? visit.session.plan_path : "";
}

/// The session's plan as it is on the disk now, with any handoff that this makes due.
Plan settled_plan(Visit& visit) {
  Plan plan = record_plan(*visit.store, visit.session.plan_path).plan;
  settle_handoff(*visit.store, visit.project->policy, visit.session, plan);
  return plan;
}

bool builds_from(const Visit& visit, const Plan& plan) {
  return visit.session.phase == Phase::handed_off && plan.is_open();
}

std::string reminder_after_planning(Visit& visit, const Plan& plan) {
  if (!builds_from(visit, plan)) {
    return visit.session.phase == Phase::never_planned ? "" : limits_ended_reminder();
  }
  const bool approved = plan.status == PlanStatus::approved;
  return handoff_reminder({.plan_file = plan.path,
                           .approved = approved,
                           .approval_lapsed = !approved && plan.approved_version > 0,
                           .readiness_lapsed = !is_eligible(plan, visit.project->policy),
                           .foreign_version = foreign_edit(*visit.store, visit.session.id, plan)});
}

std::string kept_briefing(Visit& visit, const Plan& plan, bool starting) {
  Database& store = *visit.store;
  if (auto kept = starting ? std::nullopt : session_note(store, visit.session.id, k_briefing_note)) {
    return std::move(*kept);
  }
  const bool knows_plan = visit.planning ? plan.is_open() : builds_from(visit, plan);
  std::string briefing =
      compose_briefing(store, visit.session, knows_plan ? current_text(store, plan) : "", k_briefing_budget);
  set_session_note(store, visit.session.id, k_briefing_note, briefing);
  return briefing;
}

}  // namespace

ToolAnswer answer_tool(const Caller& caller, const ToolCall& call) {
  Visit visit = visit_and_start_watcher(caller);
  return {judge_and_log(visit, caller, call), plan_file_of(visit), visit.planning};
}

std::string ContextAnswer::text() const {
  if (reminder.empty() || briefing.empty() || reminder.size() + 1 + briefing.size() > k_max_context) {
    return reminder.empty() ? briefing : shorten(reminder, k_max_context);
  }
  return fmt::format("{}\n{}", reminder, briefing);
}

ContextAnswer answer_context(const Caller& caller, bool starting) {
  Visit visit = visit_and_start_watcher(caller);
  ContextAnswer answer{.plan_file = plan_file_of(visit), .planning = visit.planning};
  if (!visit.project || !visit.store) {
    if (!visit.project || visit.planning) {
      answer.reminder = problem_reminder(visit.project ? visit.store_problem : visit.policy_problem);
    }
    return answer;
  }
  const Policy& policy = visit.project->policy;
  if (visit.planning) {
    answer.reminder = planning_reminder(policy, visit.writer());
    answer.writable = writable_patterns(policy, visit.writer());
  }
  try {
    if (visit.session.parent.empty()) {
      const Plan plan = settled_plan(visit);
      if (!visit.planning) {
        answer.reminder = reminder_after_planning(visit, plan);
        answer.handoff = builds_from(visit, plan) && is_eligible(plan, policy);
      }
      answer.briefing = kept_briefing(visit, plan, starting);
    }
  } catch (const Error&) {
    // The store failed midway. The conversation goes on with what there is, and the next call tries again.
  }
  return answer;
}

ContextAnswer answer_opening(const Caller& caller) {
  try {
    Visit visit = preview_visit(caller, std::nullopt);
    return {.briefing =
                visit.store ? compose_briefing(*visit.store, visit.session, "", k_briefing_budget) : ""};
  } catch (const Error&) {
    return {};  // The prompt's context names the problem.
  }
}

std::string answer_compact(const Caller& caller) {
  Visit visit = visit_and_start_watcher(caller);
  if (!visit.project || !visit.store || !visit.session.parent.empty()) {
    return "";
  }
  bool knows_plan = visit.planning;
  try {
    knows_plan = builds_from(visit, settled_plan(visit)) || knows_plan;
    set_session_note(*visit.store, visit.session.id, k_briefing_note, std::nullopt);
    take_automatic_snapshot(*visit.store, visit.session.id);
  } catch (const Error&) {
    // Compaction must go ahead whatever happens to the store.
  }
  return knows_plan ? compaction_note(visit.session.plan_path, visit.planning) : "";
}

}  // namespace planguard
