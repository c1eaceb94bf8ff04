#include "guard/app/review/build_report.hpp"
#include "guard/app/verify/checks.hpp"
#include "guard/app/verify/revert.hpp"
#include "guard/app/verify/work_comments.hpp"
#include "guard/front/web/routes.hpp"

// page/build-tab.js and page/work-diff.js describe these answers.
namespace planguard {
namespace {

Json page_task(const TaskReport::Entry& task) {
  return {{"text", task.text},        {"done", task.done},      {"depth", task.depth},
          {"has_box", task.line > 0}, {"files", task.files},    {"unproven", task.unproven},
          {"added", task.added},      {"dropped", task.dropped}};
}

Json page_changed_file(const ShownFile& file) {
  return {{"path", file.path},
          {"old_path", file.old_path},
          {"standing", file.standing},
          {"denial", file.denial},
          {"change", name_of(file.change)},
          {"content", name_of(file.content)},
          {"old_mode", file.old_mode},
          {"new_mode", file.new_mode},
          {"size", file.size},
          {"hunks", file.hunks},
          {"added", file.added},
          {"removed", file.removed}};
}

Json page_check(const Check& check) {
  const CheckRun& run = check.run;
  return {{"command", run.command},     {"state", name_of(check.state)}, {"status", run.status},
          {"stopped", run.stopped},     {"output", run.output},          {"time", run.time},
          {"duration", run.duration_ms}};
}

Json page_refusal(const RefusedCall& call) {
  return {{"time", call.time},
          {"times", call.times},
          {"attempt", call.attempt},
          {"rule", call.rule},
          {"reason", call.reason}};
}

Json answer_build(const RouteCall& call) {
  const PlanTarget target = call.target();
  const BuildReport report = build_report(call.store, target, call.text("stamp"));
  const Verification& work = report.work;
  Json answer = {{"tasks", json_list(work.tasks.entries, page_task)},
                 {"stamp", report.stamp},
                 {"elsewhere", work.top == target.project.top ? "" : work.top},
                 {"untouched", work.coverage.untouched},
                 {"checks", json_list(work.checks, page_check)},
                 {"checking", report.is_checking},
                 {"why_no_checks", work.why_no_checks},
                 {"why_no_revert", work.why_no_revert},
                 {"can_undo", !work.record.reverts.empty()},
                 {"notes", work.notes},
                 {"denials", json_list(report.refusals, page_refusal)}};
  if (report.files) {
    answer["files"] = json_list(*report.files, page_changed_file);
  }
  return answer;
}

/// Without the `seen` of a preview, it is that preview.
Json answer_revert(const RouteCall& call) {
  const PlanTarget target = call.target();
  const auto has = [&](std::string_view key) { return call.input[key] == Json(true); };
  const RevertReport report = revert_work(call.store, web_person(), target,
                                          {.cwd = target.project.root,
                                           .unplanned = has("unplanned"),
                                           .denied = has("denied"),
                                           .all = has("all"),
                                           .paths = call.input["paths"].texts(),
                                           .undo = has("undo"),
                                           .dry_run = call.text("seen").empty(),
                                           .seen = call.text("seen")});
  return {{"preview", report.preview},
          {"notes", report.notes},
          {"files", json_list(report.files, [](const RevertedFile& file) -> Json {
             return {{"path", file.path}, {"action", name_of(file.action)}, {"obstacle", file.obstacle}};
           })}};
}

Json answer_checks(const RouteCall& call) {
  return checks_of_version(call.store, call.target(), call.number("version"));
}

Json answer_run_checks(const RouteCall& call) {
  const PlanTarget target = call.target();
  start_checks(call.store, target, {target.project.root}, call.input["commands"].texts());
  return Json::object();
}

Json answer_work_comment(const RouteCall& call) {
  const PlanTarget target = call.target();
  const NewComment comment{.text = call.text("text"),
                           .quote = call.text("quote"),
                           .line = call.number("line"),
                           .path = call.text("file"),
                           .on_removed_line = call.input["removed"] == Json(true)};
  return {{"id", comment_on_work(call.store, web_person(), target, target.project.root, comment).id}};
}

}  // namespace

std::vector<Route> build_routes() {
  return {{"build", answer_build, Pace::slow},
          {"revert", answer_revert, Pace::slow},
          {"checks", answer_checks},
          {"run-checks", answer_run_checks},
          {"work-comment", answer_work_comment, Pace::slow}};
}

}  // namespace planguard
