#include "guard/app/hook/context.hpp"

#include "guard/app/plans/wording.hpp"
#include "guard/app/sessions/gate_wording.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/front_matter.hpp"
#include "policy/plans/reminder.hpp"
#include "policy/rules/plan_places.hpp"
#include "watch/memory/briefing.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file_info.hpp"
#include "watch/os/links.hpp"
#include "watch/os/open_file.hpp"
#include "watch/plans/comments.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/plan_files.hpp"
#include "watch/plans/plans_at_hand.hpp"
#include "watch/plans/recording.hpp"
#include "watch/store/baselines.hpp"
#include "watch/store/hook_memory.hpp"

namespace planguard {
namespace {

/// The reminder changes while the briefing stays, so it has a fixed share of the limit.
constexpr size_t k_briefing_budget = k_max_context - 2000;

std::string_view tool_prefix_of(const Session& session) {
  return host_or_neutral(session.host).own_tool_prefix;
}

QuotedComment quoted_comment(const PlacedComment& comment) {
  QuotedComment quoted{comment.id, comment.anchor.quote, comment.line, comment.text, comment.suggestion};
  if (!comment.path.empty()) {
    quoted.path = comment.path;
    quoted.line = comment.anchor.line;
    quoted.on_removed_line = comment.on_removed_line;
  }
  if (!comment.file.empty()) {
    quoted.plan_file = comment.file;
    quoted.line = comment.file_line;
  }
  for (const CommentReply& reply : comment.replies) {
    quoted.replies.push_back({reply.by_person, reply.text});
  }
  return quoted;
}

/// So that the review page can show which comments the agent has.
void note_comments_given(Visit& visit, const Plan& plan, const std::string& reminder) {
  try {
    if (visit.store_problem.empty() && has_unreceived_comments(*visit.store, plan.id)) {
      std::vector<PlacedComment> given = comments_of(*visit.store, plan);
      std::erase_if(given, [&](const PlacedComment& comment) {
        return comment.received || comment.resolved || !quotes_comment(reminder, quoted_comment(comment));
      });
      mark_received(*visit.store, plan, given);
    }
  } catch (const Error&) {
    // The next context tries again.
  }
}

/// `room` is what the briefing leaves.
Feedback feedback_on(Visit& visit, size_t room) {
  Feedback feedback{.tool_prefix = tool_prefix_of(visit.session), .room = room};
  if (!visit.plan || !visit.session.parent.empty()) {
    return feedback;
  }
  const Plan& plan = *visit.plan;
  const bool builds = visit.limits.stage == Stage::building;
  const bool is_finished = visit.limits.stage == Stage::finished;
  feedback.rejected = !builds && !is_finished && plan.rejected_version > 0;
  feedback.revised = !plan.is_rejected();
  feedback.note = builds ? plan.approval_note : feedback.rejected ? plan.rejection : "";
  try {
    // Comments on the plan are a draft of the review until the person sends them. The work gets no verdict.
    const bool is_sent = feedback.rejected || (builds && plan.approved_version > 0);
    if ((is_sent || builds || is_finished) && open_comment_count(*visit.store, plan.id) > 0) {
      for (const PlacedComment& comment : comments_of(*visit.store, plan)) {
        if (!comment.resolved && (is_sent || !comment.path.empty())) {
          feedback.comments.push_back(quoted_comment(comment));
        }
      }
    }
    feedback.foreign_version = is_finished ? 0
                               : visit.store_problem.empty() && plan.present
                                   ? foreign_edit(*visit.store, visit.session, plan, visit.prompted)
                                   : visit.session.edits.foreign_version;
  } catch (const Error& error) {
    visit.store_problem = error.what();
  }
  return feedback;
}

std::string reminder_while_limited(Visit& visit, const Caller& caller, size_t room) {
  const Session& session = visit.session;
  const bool in_hosts_mode = session.agent == "plan";
  return planning_reminder(
      visit.project->policy, visit.writer(),
      {.named_by = in_hosts_mode && session.plan_source == PlanSource::policy ? caller.plan_named_by : "",
       .is_asked_for = in_hosts_mode && caller.host_asks_for_plan,
       .is_borrowed = session.came_upon_plan(),
       .approval = inert(visit.plan && visit.plan->team.needs_others
                             ? "their team: it needs " + visit.plan->team.awaited
                             : command_for(session, "approve")),
       .feedback = feedback_on(visit, room)});
}

std::string news_of_work(Visit& visit, const Plan& plan) {
  constexpr size_t k_longest_news = 1500;
  std::string news;
  try {
    for (const WorkRecord& record : work_records(*visit.store, plan.id)) {
      news = trim(fmt::format("{} {}", trim(news + ' ' + record.revert_news), record.news));
      if (!record.revert_news.empty() && !record.revert_was_heard && visit.store->writable()) {
        change_work_record(*visit.store, plan.id, record.checkout, [&](WorkRecord& latest) {
          latest.revert_was_heard = latest.revert_news == record.revert_news;
        });
      }
    }
  } catch (const Error& error) {
    visit.store_problem = error.what();
  }
  return shorten(news, k_longest_news);
}

/// Empty unless the plan has checks. Only a file's start is read, since this is asked for each model request.
std::string proof_command(Database& store, const Session& session, const Plan& plan) {
  try {
    const Fd file = is_folder_plan(plan.path) ? Fd() : open_to_read(plan.path);
    const std::string text =
        file ? read_at(file, 0, std::min<uint64_t>(file_info(file).size, 4 * k_max_front_matter_key))
             : current_text(store, plan);
    if (checks_of(decode_text(text)).empty()) {
      return "";
    }
    const auto on_path = find_on_path("planguard");
    return fmt::format(
        "{} plans verify --run --session {}",
        on_path && real_path(*on_path) == own_executable() ? "planguard" : shell_quoted(own_executable()),
        shell_quoted(session.id));
  } catch (const Error&) {
    return "";  // None can run, and `plans verify` says why.
  }
}

std::string reminder_after_planning(Visit& visit, const Plan& plan, size_t room) {
  const Limits& limits = visit.limits;
  const GateRules rules = visit.rules();
  if (limits.stage == Stage::waiting && plan.is_open() && !limits.released) {
    return waiting_reminder(awaited_by(visit.session, limits, rules), feedback_on(visit, room));
  }
  const Writer writer = visit.writer();
  const std::string scope = writer.scope ? writer.scope->in_words() : "";
  if (limits.stage == Stage::finished) {
    return plan_over_reminder(plan.present, rules.gate == HandoffGate::all && !limits.released, scope,
                              news_of_work(visit, plan), feedback_on(visit, room));
  }
  if (!builds_from_plan(visit)) {
    return limits.stage == Stage::unplanned && !limits.released ? "" : limits_ended_reminder();
  }
  const bool approved = plan.status == PlanStatus::approved;
  return handoff_reminder({.plan_file = plan.path,
                           .approved = approved,
                           .partial = visit.session.handoff && visit.session.handoff->provisional,
                           .approval_lapsed = !approved && plan.approved_version > 0,
                           .readiness_lapsed = !is_eligible(plan.facts(), rules.require),
                           .scope = scope,
                           .proof = proof_command(*visit.store, visit.session, plan),
                           .work = news_of_work(visit, plan),
                           .feedback = feedback_on(visit, room)});
}

/// Tells a session that has no plan, and the person, of those that others have begun.
void add_plans_under_way(Visit& visit, HookAnswer& answer) {
  constexpr size_t k_most_plans = 3;
  std::vector<PlanUnderWay> told;
  std::string first_name;
  for (const Plan& plan : latest_plans(*visit.store, *visit.project)) {
    if (told.size() < k_most_plans && is_under_way(plan, visit.project->policy)) {
      first_name = told.empty() ? plan.name() : first_name;
      told.push_back(
          {plan.path, title_of(plan), status_text(plan), plan.status == PlanStatus::approved, plan.progress});
    }
  }
  if (told.empty()) {
    return;
  }
  answer.briefing = plans_under_way_note(told, command_for(visit.session, "use NAME"));
  answer.notice += printable(fmt::format("{}The plan {} is under way here{}. To go on with it, type {}.",
                                         answer.notice.empty() ? "planguard: " : " ", first_name,
                                         told.size() > 1 ? ", among others" : "",
                                         command_for(visit.session, "use " + shell_quoted(first_name))));
}

/// Otherwise both would hear only that the plan is unwritten or gone.
void add_why_folder_is_no_plan(Visit& visit, HookAnswer& answer) {
  const Plan& plan = *visit.plan;
  if (plan.present || !is_folder_plan(plan.path)) {
    return;
  }
  try {
    read_plan_text(plan.path);
  } catch (const Error& error) {
    answer.notice =
        printable(fmt::format("planguard cannot read the plan {}: {}.", plan.name(), error.what()));
    answer.briefing += (answer.briefing.empty() ? "" : "\n") + unreadable_plan_note(error.what());
  }
}

void add_memory(Visit& visit, const std::string& plan_text, HookAnswer& answer) {
  const std::string memory =
      compose_briefing(*visit.store, visit.session, plan_text,
                       k_briefing_budget - std::min(answer.briefing.size(), k_briefing_budget / 2),
                       tool_prefix_of(visit.session));
  answer.briefing += answer.briefing.empty() || memory.empty() ? memory : '\n' + memory;
}

/// It stays the same until a start or a compaction, unless it lists tasks that the session must no longer
/// see.
void add_briefing(Visit& visit, const Plan& plan, bool starting, HookAnswer& answer) {
  Database& store = *visit.store;
  const KeptBriefing kept = visit.session.briefing;
  const bool shows_tasks = visit.session.planning ? plan.is_open() : builds_from_plan(visit);
  const bool may_stay = !starting && kept.id != 0 && (shows_tasks || !kept.has_tasks);
  if (auto text = may_stay ? find_briefing(store, kept.id) : std::nullopt) {
    answer.briefing = std::move(*text);
    return;
  }
  if (plan.version == 0 && visit.store_problem.empty()) {
    add_plans_under_way(visit, answer);
  }
  add_memory(visit, shows_tasks ? current_text(store, plan) : "", answer);
  change_session(store, visit.session.id, [&](Session& latest) {
    latest.briefing = {keep_briefing(store, answer.briefing), shows_tasks};
  });
}

}  // namespace

bool builds_from_plan(const Visit& visit) {
  const auto& handoff = visit.session.handoff;
  return visit.session.parent.empty() && visit.limits.stage == Stage::building && visit.plan &&
         visit.plan->is_open() && !(handoff && handoff->resumed && visit.plan->progress.total == 0);
}

void compose_context(Visit& visit, const HookRequest& request, HookAnswer& answer) {
  if (!visit.project || !visit.knows_plan()) {
    if (!visit.project || visit.limited) {
      answer.reminder = problem_reminder(visit.project ? visit.store_problem : visit.policy_problem);
    }
    return;
  }
  const bool has_plan = visit.session.parent.empty() && visit.plan;
  if (has_plan) {
    answer.notice = notice_for(visit.session, visit.limits, *visit.plan, visit.rules());
    try {
      add_briefing(visit, *visit.plan, !request.start.empty(), answer);
    } catch (const Error& error) {
      visit.store_problem = error.what();
    }
  }
  if (has_plan) {
    add_why_folder_is_no_plan(visit, answer);
  }
  const size_t room = k_max_context - std::min(k_max_context, answer.briefing.size() + 1);
  if (visit.limited) {
    answer.reminder = reminder_while_limited(visit, request.caller, room);
    answer.writable = writable_patterns(visit.project->policy, visit.writer());
  } else if (has_plan) {
    answer.reminder = reminder_after_planning(visit, *visit.plan, room);
    answer.handoff = builds_from_plan(visit) && is_eligible(visit.plan->facts(), visit.rules().require);
  }
  if (has_plan && lists_comments(answer.reminder)) {
    note_comments_given(visit, *visit.plan, answer.reminder);
  }
}

void compose_opening(Visit& visit, HookAnswer& answer) {
  if (visit.store) {
    add_plans_under_way(visit, answer);
    add_memory(visit, "", answer);
  }
}

}  // namespace planguard
