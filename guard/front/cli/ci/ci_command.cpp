#include "guard/front/cli/ci/summary.hpp"
#include "guard/front/cli/commands.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

Json branch_plan_json(const BranchPlan& plan) {
  Json verdicts = Json::array();
  for (const BranchVerdict& verdict : plan.verdicts) {
    verdicts.push_back({{"kind", verdict.approves ? "approve" : "reject"},
                        {"by", verdict.by},
                        {"via", verdict.is_merge ? "git" : "record"},
                        {"signed", verdict.is_signed},
                        {"essence", verdict.essence},
                        {"note", text_or_null(verdict.note)},
                        {"counts", verdict.why_not.empty()},
                        {"why_not", text_or_null(verdict.why_not)}});
  }
  Json tasks = Json::array();
  for (const TaskReport::Entry& task : plan.tasks.entries) {
    tasks.push_back({{"text", task.text},
                     {"done", task.done},
                     {"unproven", task.unproven},
                     {"added", task.added},
                     {"dropped", task.dropped},
                     {"files", task.files}});
  }
  return {{"name", plan.name},
          {"path", plan.path},
          {"title", text_or_null(plan.title)},
          {"standing", standing_of(plan)},
          {"essence", text_or_null(plan.essence)},
          {"approved_essence", text_or_null(plan.approved_essence)},
          {"changes_since_approval", text_or_null(changes_since_approval(plan))},
          {"problem", text_or_null(plan.problem)},
          {"decisions", verdicts},
          {"tasks", tasks}};
}

Json ci_json(const CiReport& report) {
  Json failures = Json::array();
  for (const CiFailure& failure : report.failures) {
    failures.push_back(
        {{"code", failure.code}, {"plan", text_or_null(failure.plan)}, {"message", failure.message}});
  }
  Json plans = Json::array();
  for (const BranchPlan& plan : report.plans) {
    plans.push_back(branch_plan_json(plan));
  }
  Json denied = Json::array();
  for (const DeniedChange& change : report.denied) {
    denied.push_back(change.path);
  }
  return {{"passed", report.passes()},     {"failures", failures},
          {"commit", report.merge_base},   {"plans", plans},
          {"changed", report.changed},     {"planned", report.planned},
          {"related", report.related},     {"unplanned", report.unplanned},
          {"untouched", report.untouched}, {"denied", denied},
          {"notes", report.notes}};
}

int run_ci(const Arguments& arguments) {
  if (arguments.json() && arguments.has("--markdown")) {
    throw Error(ErrorCode::invalid_argument, "--json and --markdown contradict each other. Give one of them");
  }
  const CiReport report =
      check_branch({working_directory(), arguments.value("--base").value_or(""), arguments.has("--strict")});
  arguments.json()
      ? print_json(ci_json(report))
      : print(ci_summary(report, arguments.has("--markdown") ? SummaryStyle::markdown : SummaryStyle::plain));
  return report.passes() ? k_exit_ok : k_exit_denied;
}

}  // namespace

Commands ci_commands() {
  return {{"ci",
           "Hold a branch's commits to its approved plan; needs no store",
           {{"--base", "REV", "The branch that it is to be merged into, whose policy counts", true},
            {"--strict", "", "Exit with 2 also for a missing plan and for unplanned changes"},
            {"--markdown", "", "Write the summary for a pull request"}},
           run_ci}};
}

}  // namespace planguard
