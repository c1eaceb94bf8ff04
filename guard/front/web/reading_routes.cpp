#include "guard/app/overview/board.hpp"
#include "guard/app/plans/comments.hpp"
#include "guard/app/plans/reading.hpp"
#include "guard/app/plans/starting.hpp"
#include "guard/app/plans/wording.hpp"
#include "guard/app/review/desk.hpp"
#include "guard/app/review/rendering.hpp"
#include "guard/app/review/shelf.hpp"
#include "guard/app/review/timeline.hpp"
#include "guard/app/review/word_diff.hpp"
#include "guard/app/verify/checks.hpp"
#include "guard/front/web/routes.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/plans/folder_text.hpp"
#include "policy/plans/markdown.hpp"
#include "watch/plans/team/sharing.hpp"

namespace planguard {
namespace {

Json page_place(const PlaceNames& place) {
  return {{"project", place.project}, {"worktree", place.worktree}, {"branch", place.branch}};
}

Json page_drafts(int64_t plan, int64_t since) {
  return json_list(kept_drafts(plan, since), [](const KeptDraft& draft) -> Json {
    return {{"id", draft.id}, {"slot", draft.slot}, {"preview", draft.preview}, {"time", draft.time}};
  });
}

Json page_plan(const ShelvedPlan& shelved) {
  const Plan& plan = shelved.plan;
  return {{"id", plan.id},
          {"path", plan.path},
          {"name", plan.name()},
          {"title", title_of(plan)},
          {"place", page_place(shelved.place)},
          {"status", name_of(plan.status)},
          {"version", plan.version},
          {"approved_version", plan.approved_version},
          {"reviewed_version", plan.reviewed_version()},
          {"changed_since_approval", plan.changed_since_approval()},
          {"rejected", plan.is_rejected()},
          {"rejection", plan.rejection},
          {"decided", plan.verdicts.empty() ? int64_t{0} : plan.verdicts.back().time},
          {"deleted", !plan.present},
          {"on_branch", shelved.on_branch},
          {"waiting", shelved.waits_for_person},
          {"progress", {{"done", plan.progress.done}, {"total", plan.progress.total}}},
          {"updated", plan.updated}};
}

Json page_comment(const PlacedComment& comment) {
  const Json spot = {{"file", comment.path},
                     {"line", comment.anchor.line},
                     {"quote", comment.anchor.quote},
                     {"removed", comment.on_removed_line}};
  return {{"id", comment.id},
          {"spot", comment.path.empty() ? Json() : spot},
          {"text", comment.text},
          {"author", comment.author},
          {"quote", comment.anchor.quote},
          {"suggestion", comment.suggestion ? Json(*comment.suggestion) : Json()},
          {"line", comment.line},
          {"column", comment.column},
          {"last_line", comment.last_line},
          {"place", comment.file.empty() ? "" : fmt::format("{}:{}", comment.file, comment.file_line)},
          {"last_column", comment.last_column},
          {"version", comment.version},
          {"resolved", comment.resolved},
          {"outdated", comment.outdated},
          {"reworded", comment.reworded},
          {"received", comment.received},
          {"replies", json_list(comment.replies, [](const CommentReply& reply) -> Json {
             return {{"text", reply.text},
                     {"time", reply.time},
                     {"by_person", reply.by_person},
                     {"author", reply.author}};
           })}};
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
          {"drafts", page_drafts(0, 0)},
          {"warnings", shelf.warnings}};
}

Json page_start(const TurnStart& start) {
  return {{"by_hand", start.state == TurnStart::State::manual}, {"message", start.message}};
}

Json answer_plan(const RouteCall& call) {
  const PlanTarget target = call.target();
  const PlanHistory history = plan_history(call.store, target);
  const Policy& policy = target.project.policy;
  return {{"plan", page_plan(shelved_plan(call.store, history.plan, GateRules::of(policy)))},
          {"building", is_being_built(call.store, history.plan, policy)},
          {"starts",
           {{"approve", page_start(preview_start(call.store, history.plan, true))},
            {"reject", page_start(preview_start(call.store, history.plan, false))}}},
          {"gated", policy.handoff_gate != HandoffGate::off},
          {"read", version_read(history.plan, history.revisions)},
          {"team_news", team_news(history.plan, policy)},
          {"scope_warning", scope_warning(history.plan)},
          {"next_step", what_to_commit(target.project, history.plan)},
          {"verdicts", history.decisions.size()},
          {"drafts",
           page_drafts(history.plan.id, history.revisions.empty() ? 0 : history.revisions.front().time)},
          {"versions", json_list(history.revisions,
                                 [](const Revision& revision) -> Json {
                                   return {{"version", revision.version}, {"time", revision.time}};
                                 })},
          {"comments", json_list(plan_comments(call.store, target).comments, page_comment)}};
}

Json page_board_entry(const BoardEntry& entry) {
  const auto& agent = entry.agent;
  const bool is_held = agent && agent->limits.held && entry.waits && !entry.wants_verdict;
  const Progress progress = entry.plan ? entry.plan->progress : Progress();
  return {{"key", entry.key},
          {"title", entry.title},
          {"state", entry.state},
          {"waits", entry.waits},
          {"wants_start", entry.wants_start},
          {"wants_verdict", entry.wants_verdict},
          {"plan", entry.plan ? entry.plan->path : ""},
          {"progress", {{"done", progress.done}, {"total", progress.total}}},
          {"host", agent ? agent->session.host : ""},
          {"place", page_place(entry.names)},
          {"blockers", entry.blockers},
          {"advice", is_held ? fmt::format("It {}. Type there: {}.", awaited_in_words(agent->limits),
                                           cure_in_words(agent->session, agent->limits))
                             : ""},
          {"active", entry.active}};
}

Json answer_board(const RouteCall& call) {
  const Board board = board_everywhere(call.store, load_project(call.root));
  return {{"entries", json_list(board.entries, page_board_entry)}, {"warnings", board.warnings}};
}

Json answer_timeline(const RouteCall& call) {
  const Timeline timeline = timeline_of(call.store, call.target());
  Json answer = {{"versions", json_list(timeline.versions, [](const TimedVersion& version) -> Json {
                    return {{"version", version.version},
                            {"time", version.time},
                            {"by", version.writer.by},
                            {"via", version.writer.by.empty() ? version.host : version.writer.via},
                            {"by_agent", !version.writer.session.empty()},
                            {"ticked", version.ticked ? Json{{"done", version.ticked->done},
                                                             {"total", version.ticked->total}}
                                                      : Json()}};
                  })}};
  answer["decisions"] = json_list(timeline.decisions, [](const Decision& decision) -> Json {
    return {{"kind", name_of(decision.kind)},
            {"version", decision.version},
            {"time", decision.time},
            {"by", decision.by},
            {"via", decision.via},
            {"note", decision.note},
            {"why_not", decision.why_not}};
  });
  return answer;
}

Json answer_text(const RouteCall& call) {
  std::string text = decode_text(read_plan(call.store, call.target(), call.number("version")).bytes);
  Json answer = {{"version", call.number("version")}};
  answer["parts"] = json_list(render_plan(text), [](const RenderedPart& part) -> Json {
    return {{"line", part.line}, {"shift", part.shift}, {"html", part.html}, {"plain", part.plain}};
  });
  answer["files"] = json_list(sections_of(text), [](const FileSection& file) -> Json {
    return {{"line", file.line}, {"name", file.name}};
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
  const VersionChanges texts =
      changes_between(call.store, call.target(), call.number("from"), call.number("to"));
  Json answer = {{"differs", texts.differs}, {"line_ends", texts.line_ends}};
  answer["runs"] = json_list(compare_words(texts.before, texts.after), [&](const TextRun& run) -> Json {
    return {{"kind", k_kinds.at(static_cast<size_t>(run.kind))}, {"text", run.text}};
  });
  return answer;
}

Json answer_link(const RouteCall& call) {
  LinkedFile file = follow_plan_link(call.store, call.target(), call.link());
  return {{"plan", file.plan_path}, {"name", file.name}, {"text", std::move(file.text)}};
}

Json answer_draft(const RouteCall& call) {
  return kept_draft(call.number("plan"), call.text("id"));
}

}  // namespace

std::vector<Route> reading_routes() {
  return {{"plans", answer_plans},
          {"plan", answer_plan},
          {"text", answer_text},
          {"compare", answer_compare},
          {"link", answer_link, Pace::slow},
          {"draft", answer_draft},
          {"board", answer_board},
          {"timeline", answer_timeline}};
}

}  // namespace planguard
