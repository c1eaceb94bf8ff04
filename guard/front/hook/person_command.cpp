#include "guard/front/hook/person_command.hpp"

#include <algorithm>

#include "guard/app/hook/engine.hpp"
#include "guard/app/overview/overview.hpp"
#include "guard/app/plans/approval.hpp"
#include "guard/app/plans/wording.hpp"
#include "guard/app/review/launch.hpp"
#include "guard/app/verify/checks.hpp"
#include "guard/app/verify/report.hpp"
#include "guard/front/memory/typed_command.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/plans/team/sharing.hpp"

namespace planguard {
namespace {

std::string command_usage(std::string_view command) {
  return fmt::format(
      "Type {} and one of: status, approve [NOTE], reject TEXT, use NAME, release, review, verify, worklog.",
      command.empty() ? "planguard" : command);
}

/// Lines to add to a person's verdict. Empty without a team.
std::string team_lines(const Project& project, const Plan& plan) {
  std::string lines;
  for (const std::string& line : team_news(plan, project.policy)) {
    lines += '\n' + printable(line);
  }
  const std::string step = what_to_commit(project, plan);
  return step.empty() ? lines : fmt::format("{}\n{}", lines, printable_lines(step));
}

std::string run_verb(const Host& host, Visit& visit, std::string_view verb, const std::string& rest) {
  Database& store = *visit.store;
  const std::string& session = visit.top().id;
  const Actor person = Actor::person(host.name.empty() ? "hook" : std::string(host.name));
  if (verb.empty() || verb == "status") {
    return session_status_text(store, session);
  }
  if (verb == "approve" || verb == "reject") {
    refuse_name_as_note(store, plan_of_session(store, session), rest);
  }
  if (verb == "approve") {
    const PlanTarget target = plan_of_session(store, session);
    const Plan plan = approve_plan(store, person, target, {.note = rest});
    if (plan.status != PlanStatus::approved) {
      return fmt::format("Your yes is recorded, but it does not approve {}.{}", printable(plan_summary(plan)),
                         team_lines(*visit.project, plan));
    }
    const std::string remarks = remarks_on_approval(store, target, plan);
    return fmt::format("Approved {}. {}{}{}{}", printable(plan_summary(plan)), remarks,
                       remarks.empty() ? "" : " ",
                       visit.top().planning ? "Leave Plan mode, and tell the agent to build it."
                                            : "Tell the agent to build it.",
                       team_lines(*visit.project, plan));
  }
  if (verb == "reject") {
    const Plan plan = reject_plan(store, person, plan_of_session(store, session), {.note = rest});
    return fmt::format("Asked for changes to {}. The agent reads that with your next message.{}",
                       printable(plan_summary(plan)), team_lines(*visit.project, plan));
  }
  if (verb == "use" && !rest.empty()) {
    const PlanTarget target = plan_by_name(store, *visit.project, rest, NameMatch::part);
    use_plan(store, person, target, session);
    return session_status_text(store, session);
  }
  if (verb == "review") {
    const PlanTarget target = rest.empty() ? plan_of_session(store, session)
                                           : plan_by_name(store, *visit.project, rest, NameMatch::part);
    return fmt::format("The review page is at {} (the link works once, within five minutes).",
                       start_review(visit.project->root, target.path));
  }
  if (verb == "verify") {
    const PlanTarget target = rest.empty() ? plan_of_session(store, session)
                                           : plan_by_name(store, *visit.project, rest, NameMatch::part);
    return report_text(verify_plan(store, target,
                                   {visit.top().worktree.empty() ? visit.project->root : visit.top().worktree,
                                    std::nullopt, rest.empty() ? session : ""}));
  }
  if (verb == "worklog") {
    return run_worklog_command({std::string(host.name), session, visit.project->root}, rest);
  }
  if (verb == "release" && rest.empty()) {
    lift_gate(store, person, session);
    return visit.top().planning ? "Released: once it leaves Plan mode, it needs no plan."
                                : "Released: this session may build without a plan.";
  }
  return command_usage(host.person_command);
}

}  // namespace

std::string run_person_command(const Host& host, HookRequest& request, Recall& recall) {
  const std::string_view text = trim_pasted(request.command);
  const size_t end = std::min(text.find_first_of(" \t\r\n"), text.size());
  try {
    Visit visit = visit_for_command(request, recall);
    return run_verb(host, visit, lowercase(text.substr(0, end)), std::string(trim(text.substr(end))));
  } catch (const Error& error) {
    return fmt::format("planguard: {}.", printable_lines(error.what()));
  }
}

}  // namespace planguard
