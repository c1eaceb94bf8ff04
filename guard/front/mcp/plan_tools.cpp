#include <algorithm>
#include <utility>

#include "guard/app/plans/agent_plans.hpp"
#include "guard/app/plans/comments.hpp"
#include "guard/app/plans/wording.hpp"
#include "guard/front/mcp/tool.hpp"
#include "policy/base/error.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

using Type = ToolArgument::Type;

/// A named plan can be read with no session; the session's own plan cannot.
Actor calling_agent(ToolContext& context, bool needs_session) {
  context.store();
  context.project();
  Actor agent{.check_write = [&context](const std::string& path) {
    context.require_permission_to_write("plan_write", path);
  }};
  if (needs_session || context.has_session()) {
    agent.session = context.top_session().id;
    agent.is_subagent = !context.session().parent.empty();
  }
  return agent;
}

Json plan_brief(const Plan& plan) {
  return {{"name", plan.name()},
          {"path", plan.path},
          {"version", plan.version},
          {"status", name_of(plan.status)}};
}

Json run_plan_read(ToolContext& context, const Json& input) {
  const std::string& name = text_member(input, "name");
  const Actor agent = calling_agent(context, name.empty());
  const PlanText text = read_plan_for_agent(context.store(), agent, context.project(), name);
  Json result = plan_brief(text.plan);
  result["content"] = decode_text(text.bytes);
  return result;
}

Json run_plan_write(ToolContext& context, const Json& input) {
  const Actor agent = calling_agent(context, true);
  const auto version =
      input.contains("expected_version") ? std::optional(input["expected_version"].integer()) : std::nullopt;
  return plan_brief(write_plan_for_agent(context.store(), agent, context.project(),
                                         text_member(input, "name"), text_member(input, "content"), version));
}

Json run_plan_ready(ToolContext& context, const Json& /*input*/) {
  const Actor agent = calling_agent(context, true);
  return plan_brief(mark_plan_ready(context.store(), agent, context.project()));
}

Json run_plan_list(ToolContext& context, const Json& /*input*/) {
  Json plans = Json::array();
  for (const Plan& plan : list_plans_for_agent(context.store(), context.project())) {
    plans.push_back(plan_brief(plan));
    plans.elements().back()["title"] = title_of(plan);
  }
  return {{"plans", plans}};
}

Json comment_brief(const PlacedComment& comment) {
  constexpr size_t k_latest_replies = 5;
  Json brief = {{"id", comment.id}, {"text", comment.text}};
  if (!comment.path.empty()) {
    brief["path"] = comment.path;
    if (comment.anchor.line > 0) {
      brief.update({{comment.on_removed_line ? "removed_line" : "line", comment.anchor.line},
                    {"quote", comment.anchor.quote}});
    }
  } else if (!comment.anchor.quote.empty()) {
    brief["quote"] = comment.anchor.quote;
    brief.update(comment.outdated ? Json{{"outdated", true}} : Json{{"line", comment.line}});
    if (!comment.file.empty()) {
      brief.update({{"file", comment.file}, {"line", comment.file_line}});
    }
  }
  if (comment.suggestion) {
    brief["suggestion"] = *comment.suggestion;
  }
  const size_t count = comment.replies.size();
  for (size_t at = count - std::min(count, k_latest_replies); at < count; ++at) {
    const CommentReply& reply = comment.replies[at];
    brief["replies"].push_back({{"by", reply.by_person ? "user" : "agent"}, {"text", reply.text}});
  }
  return brief;
}

/// Pages go by id and not by offset, since the agent resolves comments between two of them. Leaves in `found`
/// only the page's.
Json open_comments_page(PlanComments& found, int64_t first_id) {
  constexpr size_t k_page_bytes = 16000;
  Json page = {{"comments", Json::array()}};
  if (!found.plan.rejection.empty() && first_id == 0) {
    page["changes_requested"] = found.plan.rejection;
  }
  if (!found.plan.approval_note.empty() && first_id == 0) {
    page["approval_note"] = found.plan.approval_note;
  }
  size_t bytes = 0;
  for (PlacedComment& comment : std::exchange(found.comments, {})) {
    if (comment.resolved || comment.id < first_id) {
      continue;
    }
    if (bytes > k_page_bytes) {
      page["more_from_id"] = comment.id;
      break;
    }
    page["comments"].push_back(comment_brief(comment));
    bytes += json_text(page["comments"].back()).size();
    found.comments.push_back(std::move(comment));
  }
  return page;
}

Json run_plan_comments(ToolContext& context, const Json& input) {
  const Actor agent = calling_agent(context, true);
  const PlanTarget target = own_plan_of_agent(context.store(), agent, context.project());
  const CommentAnswer answer{text_member(input, "reply"),
                             input["resolve"] == true ? std::optional(true) : std::nullopt};
  if (answer.reply.empty() && !answer.resolved) {
    PlanComments found = plan_comments(context.store(), target);
    Json page = open_comments_page(found, input["id"].integer());
    note_comments_listed(context.store(), agent, found);
    return page;
  }
  if (!input.contains("id")) {
    throw Error(ErrorCode::invalid_argument,
                "give the id of the comment. With no arguments, this tool lists them");
  }
  const PlacedComment comment = answer_comment(context.store(), agent, target, input["id"].integer(), answer);
  return {{"id", comment.id}, {"state", comment.resolved ? "resolved" : "open"}};
}

}  // namespace

std::vector<Tool> plan_tools() {
  return {
      {"plan_read",
       "Read this session's plan, or one from plan_list.",
       {{"name", Type::text, "Omit for this session's"}},
       run_plan_read,
       true},
      {"plan_write",
       "Write this session's plan, or a shared plan, replacing all of its Markdown.",
       {{"content", Type::text, "", true},
        {"name", Type::text, "A shared plan; omit for this session's"},
        {"expected_version", Type::number, "The version you read; needed to replace a shared plan"}},
       run_plan_write},
      {"plan_ready", "Mark this session's plan as ready for the user's review.", {}, run_plan_ready},
      {"plan_list", "List the project's shared and approved plans.", {}, run_plan_list, true},
      {"plan_comments",
       "List the user's note and open comments on your plan, or answer one.",
       {{"id", Type::number}, {"reply", Type::text}, {"resolve", Type::flag}},
       run_plan_comments},
  };
}

}  // namespace planguard
