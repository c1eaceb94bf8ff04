#include "guard/app/hook/context.hpp"

#include "guard/app/sessions/gate.hpp"
#include "guard/app/sessions/session_update.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/reminder.hpp"
#include "watch/memory/briefing.hpp"
#include "watch/plans/comments.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/record.hpp"
#include "watch/store/briefings.hpp"

namespace planguard {
namespace {

/// The reminder changes while the briefing stays, so it has a fixed share of the limit.
constexpr size_t k_briefing_budget = k_max_context - 2000;

/// Absent for a subagent, and where the store cannot say.
std::optional<Plan> present_state_of_plan(Visit& visit) {
  if (visit.session.plan_path.empty()) {
    return std::nullopt;
  }
  try {
    if (!visit.store_problem.empty()) {
      return observe_plan(*visit.store, visit.session.plan_path);
    }
    Plan plan = settle_plan(visit);
    if (visit.held && !is_held(visit.session)) {
      visit.held = visit.planning = false;
    } else if (!visit.planning && is_held(visit.session)) {
      visit.held = visit.planning = true;
    }
    return plan;
  } catch (const Error& error) {
    visit.store_problem = error.what();
    return std::nullopt;
  }
}

Feedback feedback_on(Visit& visit, const Plan& plan) {
  const bool builds = visit.session.phase == Phase::handed_off;
  Feedback feedback{.rejected = !builds && plan.rejected_version > 0};
  feedback.note = builds ? plan.approval_note : feedback.rejected ? plan.rejection : "";
  try {
    // Comments are a draft of the review until the person sends them.
    if (feedback.rejected || (builds && plan.approved_version > 0)) {
      for (const PlacedComment& comment : comments_of(*visit.store, plan)) {
        if (!comment.resolved) {
          feedback.comments.push_back(
              {comment.id, comment.anchor.quote, comment.text, comment.suggestion.value_or("")});
        }
      }
    }
    feedback.foreign_version = visit.store_problem.empty() && plan.present
                                   ? foreign_edit(*visit.store, visit.session, plan)
                                   : visit.session.edits.foreign_version;
  } catch (const Error& error) {
    visit.store_problem = error.what();
  }
  return feedback;
}

std::string reminder_while_limited(Visit& visit, const Caller& caller, const std::optional<Plan>& plan) {
  const Session& session = visit.session;
  const bool in_hosts_mode = session.agent == "plan";
  return planning_reminder(visit.project->policy, visit.writer(),
                           {.named_by = in_hosts_mode && !session.pinned ? caller.plan_named_by : "",
                            .is_asked_for = in_hosts_mode && caller.host_asks_for_plan,
                            .approval = inert(approval_command(session)),
                            .feedback = plan ? feedback_on(visit, *plan) : Feedback()});
}

std::string reminder_after_planning(Visit& visit, const Plan& plan) {
  const Session& session = visit.session;
  const Policy& policy = visit.project->policy;
  if (session.phase == Phase::switched && plan.is_open() && !session.released) {
    return waiting_reminder(awaited_by(session, policy), feedback_on(visit, plan));
  }
  if (!builds_from(session, plan)) {
    return session.phase == Phase::never_planned && !session.released ? "" : limits_ended_reminder();
  }
  const bool approved = plan.status == PlanStatus::approved;
  const Writer writer = visit.writer();
  return handoff_reminder({.plan_file = plan.path,
                           .approved = approved,
                           .approval_lapsed = !approved && plan.approved_version > 0,
                           .readiness_lapsed = !is_eligible(plan, policy),
                           .scope = writer.scope ? writer.scope->in_words() : "",
                           .feedback = feedback_on(visit, plan)});
}

/// A held session is shown none of the plan's tasks.
std::string kept_briefing(Visit& visit, const Plan& plan, bool starting) {
  Database& store = *visit.store;
  const Session& session = visit.session;
  if (auto kept = starting || session.briefing == 0 ? std::nullopt : find_briefing(store, session.briefing)) {
    return std::move(*kept);
  }
  const bool knows_plan = session.phase == Phase::planning ? plan.is_open() : builds_from(session, plan);
  std::string briefing =
      compose_briefing(store, session, knows_plan ? current_text(store, plan) : "", k_briefing_budget);
  change_session(store, session.id,
                 [&](Session& latest) { latest.briefing = keep_briefing(store, briefing); });
  return briefing;
}

}  // namespace

bool builds_from(const Session& session, const Plan& plan) {
  return session.phase == Phase::handed_off && plan.is_open() &&
         !(session.resumed && plan.progress.total == 0);
}

void compose_context(Visit& visit, const HookRequest& request, HookAnswer& answer) {
  if (!visit.project || !visit.knows_plan()) {
    if (!visit.project || visit.planning) {
      answer.reminder = problem_reminder(visit.project ? visit.store_problem : visit.policy_problem);
    }
    return;
  }
  const Policy& policy = visit.project->policy;
  const std::optional<Plan> plan = present_state_of_plan(visit);
  answer.planning = visit.planning;
  answer.plan_file = visit.session.plan_path;
  if (visit.planning) {
    answer.reminder = reminder_while_limited(visit, request.caller, plan);
    answer.writable = writable_patterns(policy, visit.writer());
  } else if (plan) {
    answer.reminder = reminder_after_planning(visit, *plan);
    answer.handoff = builds_from(visit.session, *plan) && is_eligible(*plan, policy);
  }
  if (plan) {
    answer.notice = notice_for(visit.session, *plan, policy);
    try {
      answer.briefing = kept_briefing(visit, *plan, !request.start.empty());
    } catch (const Error& error) {
      visit.store_problem = error.what();
    }
  }
}

std::string opening_briefing(Visit& visit) {
  return visit.store ? compose_briefing(*visit.store, visit.session, "", k_briefing_budget) : "";
}

std::string held_notice(const Visit& visit) {
  return fmt::format("planguard: Build is held. Type {}, or {} to go on without a plan.",
                     printable(approval_command(visit.top())), printable(release_command(visit.top())));
}

}  // namespace planguard
