#include "guard/app/plans/comments.hpp"
#include "guard/app/plans/reading.hpp"
#include "guard/app/plans/wording.hpp"
#include "guard/app/review/build_report.hpp"
#include "guard/app/review/rendering.hpp"
#include "guard/app/review/shelf.hpp"
#include "guard/app/review/word_diff.hpp"
#include "guard/front/web/routes.hpp"
#include "policy/base/path.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/markdown.hpp"

namespace planguard {
namespace {

template <typename Item, typename Describe>
Json json_list(const std::vector<Item>& items, Describe describe) {
  Json list = Json::array();
  for (const Item& item : items) {
    list.push_back(describe(item));
  }
  return list;
}

Json page_plan(const ShelvedPlan& shelved) {
  const Plan& plan = shelved.plan;
  return {{"path", plan.path},
          {"name", plan.name()},
          {"title", title_of(plan)},
          {"project", plan.root.empty() ? "" : file_name_of(plan.root)},
          {"status", name_of(plan.status)},
          {"version", plan.version},
          {"approved_version", plan.approved_version},
          {"reviewed_version", plan.reviewed_version()},
          {"changed_since_approval", plan.changed_since_approval()},
          {"rejected", plan.is_rejected()},
          {"deleted", !plan.present},
          {"waiting", shelved.waits_for_person},
          {"progress", {{"done", plan.progress.done}, {"total", plan.progress.total}}},
          {"updated", plan.updated}};
}

Json page_comment(const PlacedComment& comment) {
  return {{"id", comment.id},
          {"text", comment.text},
          {"quote", comment.anchor.quote},
          {"suggestion", comment.suggestion ? Json(*comment.suggestion) : Json()},
          {"line", comment.line},
          {"version", comment.version},
          {"resolved", comment.resolved},
          {"outdated", comment.outdated},
          {"replies", json_list(comment.replies, [](const CommentReply& reply) -> Json {
             return {{"text", reply.text}, {"by_person", reply.by_person}};
           })}};
}

Json page_task(const Task& task) {
  return {{"done", task.done}, {"line", task.line}, {"text", task.text}};
}

Json answer_plans(const RouteCall& call) {
  const Project project = load_project(call.root);
  const Shelf shelf = shelf_of(call.store, project,
                               {call.text("search"), call.input["all_projects"] == Json(true),
                                call.text("shelf"), static_cast<size_t>(call.number("limit"))});
  Json counts = Json::object();
  for (const auto& [name, count] : shelf.counts) {
    counts[name] = count;
  }
  return {{"project", file_name_of(project.root)},
          {"plans", json_list(shelf.plans, page_plan)},
          {"counts", counts},
          {"warnings", shelf.warnings}};
}

Json answer_plan(const RouteCall& call) {
  const PlanTarget target = call.target();
  const PlanHistory history = plan_history(call.store, target);
  return {{"plan", page_plan({history.plan, waits_for_person(history.plan, target.project.policy)})},
          {"versions", json_list(history.revisions,
                                 [](const Revision& revision) -> Json {
                                   return {{"version", revision.version}, {"time", revision.time}};
                                 })},
          {"comments", json_list(plan_comments(call.store, target).comments, page_comment)}};
}

Json answer_text(const RouteCall& call) {
  std::string text = decode_text(read_plan(call.store, call.target(), call.number("version")).bytes);
  Json answer = {{"version", call.number("version")}};
  answer["parts"] = json_list(render_plan(text), [](const RenderedPart& part) -> Json {
    return {{"line", part.line}, {"html", part.html}, {"plain", part.plain}};
  });
  // Bare numbers, since a plan may hold a million tasks.
  answer["open_tasks"] = Json::array();
  answer["done_tasks"] = Json::array();
  for (const Task& task : outline_of(text).tasks) {
    answer[task.done ? "done_tasks" : "open_tasks"].push_back(task.line);
  }
  answer["source"] = std::move(text);
  return answer;
}

Json answer_compare(const RouteCall& call) {
  constexpr std::array<std::string_view, 3> k_kinds{"same", "removed", "added"};
  const PlanComparison texts =
      compare_versions(call.store, call.target(), call.number("from"), call.number("to"));
  Json answer;
  answer["runs"] = json_list(compare_words(texts.before, texts.after), [&](const TextRun& run) -> Json {
    return {{"kind", k_kinds.at(static_cast<size_t>(run.kind))}, {"text", run.text}};
  });
  return answer;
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

std::vector<Route> reading_routes() {
  return {{"plans", answer_plans},
          {"plan", answer_plan},
          {"text", answer_text},
          {"compare", answer_compare},
          {"build", answer_build}};
}

}  // namespace planguard
