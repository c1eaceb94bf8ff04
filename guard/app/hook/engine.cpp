#include "guard/app/hook/engine.hpp"

#include "guard/app/hook/capture.hpp"
#include "guard/app/hook/context.hpp"
#include "guard/app/hook/delivery.hpp"
#include "guard/app/judge/judge.hpp"
#include "guard/app/plans/approval.hpp"
#include "guard/app/sessions/gate_wording.hpp"
#include "guard/app/sessions/idle_sessions.hpp"
#include "guard/app/verify/drift.hpp"
#include "guard/sandbox/scratch/layers.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/reminder.hpp"
#include "watch/memory/checkpoint_store.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/session_plans.hpp"
#include "watch/plans/team/sharing.hpp"
#include "watch/store/pending_mode.hpp"

namespace planguard {
namespace {

Visit visit_for(const HookRequest& request, Recall& recall) {
  Visit visit = begin_visit(request.caller, recall, request.memory);
  CallCapture::save_facts(visit);
  if (!CallReplay::is_running()) {
    visit.start_watcher();
    if (visit.prompted || request.approved_text) {
      stop_awaiting_turn(visit.session.id);
    }
  }
  return visit;
}

HookAnswer answer_about(const Visit& visit) {
  return {.agent = visit.session.agent,
          .plan_file = visit.store && visit.project ? visit.session.plan_path : "",
          .planning = visit.limited,
          .mode_lost = visit.mode_lost && visit.limited ? visit.store_problem : ""};
}

/// Side work that the conversation must not depend on. The next call tries again.
template <typename Work>
void if_store_allows(Visit& visit, const Work& work) {
  try {
    if (visit.store && visit.project && visit.store_problem.empty()) {
      work();
    }
  } catch (const Error& error) {
    visit.store_problem = error.what();
  }
}

void note_compaction(Visit& visit) {
  forget_deliveries(*visit.store, visit.session.id);
  if (visit.session.parent.empty()) {
    forget_briefing(*visit.store, visit.session.id);
    visit.session.briefing = {};
    take_automatic_snapshot(*visit.store, visit.session.id);
  }
}

/// Returns why the person's yes did not count, or nothing.
std::string approve_from_dialog(Visit& visit, const HookRequest& request) {
  try {
    if (!visit.store || !visit.project) {
      throw Error(ErrorCode::storage, visit.project ? visit.store_problem : visit.policy_problem);
    }
    if (!visit.plan_problem.empty()) {
      throw Error(ErrorCode::storage, visit.plan_problem);
    }
    if (!take_dialog_answer(*visit.store, visit.session) && path_exists(visit.session.plan_path)) {
      approve_plan(*visit.store, Actor::person(request.caller.host),
                   {*visit.project, visit.session.plan_path}, {.expected_text = request.approved_text});
    }
    return "";
  } catch (const Error& error) {
    return fmt::format("planguard did not record your approval: {}. Then type {}.", inert_path(error.what()),
                       command_for(visit.session, "approve"));
  }
}

}  // namespace

HookAnswer answer_tool(const HookRequest& request, Recall& recall, const std::optional<OwnCall>& own_call) {
  Visit visit = visit_for(request, recall);
  const ToolCall& call = request.call;
  Verdict verdict = judge_and_log(visit, request.caller, call);
  HookAnswer answer = answer_about(visit);
  answer.verdict = std::move(verdict);
  if (answer.verdict.rule == Rule::gate) {
    answer.notice = notice_for(visit.top(), visit.limits, visit.plan.value_or(Plan()), visit.rules());
  }
  if (call.needs_plan_folder && answer.planning && answer.verdict.allowed && !answer.plan_file.empty() &&
      contains(call.text, file_name_of(answer.plan_file))) {
    make_directories(std::string(parent_of(answer.plan_file)));
  }
  try {
    if (own_call && visit.store) {
      issue_ticket(*visit.store, request.caller, *own_call);
    }
  } catch (const Error&) {
    // The server finds no ticket, and tells the model.
  }
  return answer;
}

HookAnswer answer_context(const HookRequest& request, Recall& recall) {
  if (request.ends_last_turn) {
    drift_line(request.caller.session);  // For Build's sake. Such a host cannot show it either.
  }
  Visit visit = visit_for(request, recall);
  if_store_allows(visit, [&] {
    if (!request.lost_plan.empty()) {
      put_plan_back(*visit.store, request.lost_plan);
    }
    if (request.compacted) {
      note_compaction(visit);
    }
  });
  const std::string unapproved = request.approved_text ? approve_from_dialog(visit, request) : "";
  if (visit.session.parent.empty() && (!visit.plan || request.approved_text || !request.lost_plan.empty())) {
    visit.session = visit.plan && visit.store_problem.empty()
                        ? require_session(*visit.store, visit.session.id)
                        : visit.session;
    visit.follow_plan_again();
  }
  HookAnswer answer = answer_about(visit);
  compose_context(visit, request, answer);
  // The gate may have been opened from elsewhere.
  if (!visit.limited && visit.rules().gate != HandoffGate::off) {
    drop_scratch(visit.session.id);
  }
  if (!unapproved.empty()) {
    answer.notice = unapproved;
  } else if (const std::string step =
                 request.approved_text && visit.plan ? what_to_commit(*visit.project, *visit.plan) : "";
             !step.empty()) {
    answer.notice += (answer.notice.empty() ? "planguard: " : " ") + printable(step);
  } else if (!visit.plan_problem.empty()) {
    answer.notice = fmt::format("planguard could not save the plan: {}. It tries again at your next message.",
                                printable(visit.plan_problem));
  }
  keep_only_news(visit.store_problem.empty() ? &*visit.store : nullptr, request, answer);
  return answer;
}

HookAnswer answer_opening(const HookRequest& request, Recall& recall) {
  HookAnswer answer;
  const Caller& caller = request.caller;
  // The host has handed a mode on to this session, and will not show it again.
  const PendingMode inherited{.agent = caller.agent.value_or(""), .by_tool = true};
  try {
    if (caller.switched_by_tool) {
      note_pending_mode(caller.session, inherited);
    }
    std::string problem;
    Database store = recall.take_store(problem);
    save_hook_memory(store, caller.session, recall.stored_memory(),
                     request.memory.value_or(recall.stored_memory()));
    remove_pending_mode(caller.session, inherited);
    Visit visit = preview_visit(caller, std::nullopt);
    compose_opening(visit, answer);
    keep_only_news(&store, request, answer);
  } catch (const Error&) {
    // The prompt's context names the problem.
  }
  return answer;
}

HookAnswer answer_compact(const HookRequest& request, Recall& recall) {
  Visit visit = visit_for(request, recall);
  if_store_allows(visit, [&] { note_compaction(visit); });
  if (!visit.project || !visit.store || visit.session.plan_path.empty()) {
    return {};
  }
  const bool builds = builds_from_plan(visit);
  return {.reminder = builds || visit.limited ? compaction_note(visit.session.plan_path, !builds) : ""};
}

HookAnswer answer_access(const HookRequest& request) {
  const Policy policy = load_project(find_project_root(request.caller.cwd)).policy;
  HookAnswer answer;
  for (const std::string& agent : policy.planning_agents) {
    answer.writable_by_agent[agent] =
        writable_patterns(policy, {agent, true, join_path(policy.plans_directory, "*.md")});
  }
  return answer;
}

HookAnswer answer_turn_end(const HookRequest& request) {
  note_idle(request.caller.session);
  return {.notice = drift_line(request.caller.session)};
}

std::optional<StartedTurn> answer_idle(const IdleSession& idle) {
  std::optional<StartedTurn> turn = await_turn(idle);
  if (turn && idle.dialog && !turn->builds) {
    Recall recall;
    turn->context = answer_context({.ask = HookRequest::Ask::context,
                                    .caller = idle.caller,
                                    .memory = recall.memory(idle.caller.session),
                                    .after_tool = true},
                                   recall)
                        .context();
  }
  return turn;
}

void keep_memory(const HookRequest& request, Recall& recall) {
  if (request.memory && request.memory != recall.stored_memory()) {
    std::string problem;
    Database store = recall.take_store(problem);
    save_hook_memory(store, request.caller.session, recall.stored_memory(), *request.memory);
  }
}

Visit visit_for_command(HookRequest& request, Recall& recall) {
  request.caller.turn.clear();  // It starts none.
  // The host drops the prompt, and with it whatever an earlier hook for that prompt added.
  if (request.memory) {
    request.memory->reminder = request.memory->briefing = "";
  }
  Visit visit = visit_for(request, recall);
  if (!visit.project) {
    throw Error(ErrorCode::invalid_policy, visit.policy_problem);
  }
  if (!visit.store_problem.empty()) {
    throw Error(ErrorCode::storage, visit.store_problem);
  }
  return visit;
}

}  // namespace planguard
