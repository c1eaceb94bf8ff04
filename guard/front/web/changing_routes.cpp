#include "guard/app/plans/approval.hpp"
#include "guard/app/plans/comments.hpp"
#include "guard/app/plans/reading.hpp"
#include "guard/app/plans/starting.hpp"
#include "guard/app/plans/writing.hpp"
#include "guard/app/review/desk.hpp"
#include "guard/front/web/routes.hpp"
#include "policy/base/error.hpp"

namespace planguard {
namespace {

Json changed_plan(const Plan& plan) {
  return {{"plan", {{"path", plan.path}, {"version", plan.version}}}};
}

PlanReview review_in(const RouteCall& call) {
  return review_of_version(call.store, call.target(), call.number("version"), call.text("note"));
}

std::optional<std::string> suggestion_in(const RouteCall& call) {
  return call.input["suggestion"].is_string() ? std::optional(call.text("suggestion")) : std::nullopt;
}

Json answer_create(const RouteCall& call) {
  return changed_plan(
      create_plan(call.store, web_person(), load_project(call.root), call.text("name"), {call.text("text")}));
}

Json answer_update(const RouteCall& call) {
  return changed_plan(
      save_edit(call.store, web_person(), call.target(), call.text("text"), call.number("version")));
}

Json answer_status(const RouteCall& call) {
  const auto status = plan_status_named(call.text("status"));
  if (!status) {
    throw Error(ErrorCode::invalid_argument, "the state must be draft, ready or done");
  }
  return changed_plan(
      set_plan_status(call.store, web_person(), call.target(), *status, call.number("version")));
}

Json answer_delete(const RouteCall& call) {
  return changed_plan(remove_plan(call.store, web_person(), call.target(), call.number("version")));
}

Json answer_restore(const RouteCall& call) {
  return changed_plan(restore_within_reach(call.store, web_person(), call.target(), call.number("from"),
                                           call.number("version")));
}

/// The dialog has shown the person whatever they had not read.
Json after_verdict(const RouteCall& call, const Plan& plan) {
  Json answer = changed_plan(plan);
  if (call.input["start"] == Json(true)) {
    answer["start"] = start_turn(call.store, web_person(), plan).message;
  }
  mark_as_read(call.store, call.target(), plan.version);
  return answer;
}

Json answer_approve(const RouteCall& call) {
  return after_verdict(call, approve_plan(call.store, web_person(), call.target(), review_in(call)));
}

Json answer_reject(const RouteCall& call) {
  return after_verdict(call, reject_plan(call.store, web_person(), call.target(), review_in(call)));
}

Json answer_start(const RouteCall& call) {
  return {{"start", start_turn(call.store, web_person(), present_plan(call.store, call.target())).message}};
}

Json answer_stop(const RouteCall& call) {
  return changed_plan(stop_build(call.store, web_person(), call.target(), call.text("note")));
}

Json answer_new_comment(const RouteCall& call) {
  const NewComment comment{.text = call.text("text"),
                           .quote = call.text("quote"),
                           .line = call.input["line"].integer(),
                           .version = call.input["version"].integer(),
                           .suggestion = suggestion_in(call),
                           .column = call.input["column"].integer()};
  return {{"id", comment_on_plan(call.store, web_person(), call.target(), comment).id}};
}

Json answer_reply(const RouteCall& call) {
  return {{"id", answer_comment(call.store, web_person(), call.target(), call.number("id"),
                                {.reply = call.text("text")})
                     .id}};
}

Json answer_resolve(const RouteCall& call) {
  const CommentAnswer answer{.resolved = call.input["resolved"] == Json(true)};
  return {{"id", answer_comment(call.store, web_person(), call.target(), call.number("id"), answer).id}};
}

Json answer_withdraw(const RouteCall& call) {
  remove_comment(call.store, web_person(), call.target(), call.number("id"));
  return Json::object();
}

Json answer_reword(const RouteCall& call) {
  reword_own_comment(call.store, web_person(), call.target(), call.number("id"), call.text("text"),
                     suggestion_in(call));
  return Json::object();
}

Json answer_apply(const RouteCall& call) {
  return changed_plan(
      apply_suggestion(call.store, web_person(), call.target(), call.number("id"), call.number("version")));
}

Json answer_read(const RouteCall& call) {
  mark_as_read(call.store, call.target(), call.number("version"));
  return Json::object();
}

Json answer_keep_draft(const RouteCall& call) {
  keep_draft(call.number("plan"), call.text("id"), call.input["draft"]);
  return Json::object();
}

}  // namespace

std::vector<Route> changing_routes() {
  return {{"create", answer_create},   {"update", answer_update},       {"status", answer_status},
          {"delete", answer_delete},   {"restore", answer_restore},     {"approve", answer_approve},
          {"reject", answer_reject},   {"comment", answer_new_comment}, {"reply", answer_reply},
          {"resolve", answer_resolve}, {"withdraw", answer_withdraw},   {"reword", answer_reword},
          {"apply", answer_apply},     {"read", answer_read},           {"keep-draft", answer_keep_draft},
          {"stop", answer_stop},       {"start", answer_start}};
}

}  // namespace planguard
