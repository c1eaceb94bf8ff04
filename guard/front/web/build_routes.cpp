#include "guard/app/review/build_report.hpp"
#include "guard/front/web/routes.hpp"

namespace planguard {
namespace {

Json page_task(const Task& task) {
  return {{"done", task.done}, {"line", task.line}, {"text", task.text}};
}

Json answer_build(const RouteCall& call) {
  const BuildReport report = build_report(call.store, call.target());
  const PlanCoverage& coverage = report.files.coverage;
  return {
      {"tasks", json_list(report.tasks, page_task)},
      {"files",
       {{"denied", json_list(report.files.denied, [](const DeniedChange& change) { return change.path; })},
        {"unplanned", coverage.unplanned},
        {"planned", coverage.planned},
        {"related", coverage.related},
        {"changed", coverage.names_files ? Json::array() : Json(report.files.changed)},
        {"untouched", coverage.untouched}}},
      {"notes", report.files.notes},
      {"denials", json_list(report.denials, [](const LoggedVerdict& denial) -> Json {
         return {
             {"time", denial.time}, {"tool", denial.tool}, {"rule", denial.rule}, {"reason", denial.reason}};
       })}};
}

}  // namespace

std::vector<Route> build_routes() {
  return {{"build", answer_build}};
}

}  // namespace planguard
