#include <algorithm>

#include "guard/front/mcp/tool.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/catalog.hpp"
#include "watch/plans/editing.hpp"
#include "watch/plans/record.hpp"

namespace planguard {
namespace {

using Type = ToolArgument::Type;

/// Whether the file is no session's plan, under this name or another, has never been one, and is not promised
/// to a session that has yet to write it.
bool is_shared(Database& store, const std::string& path) {
  const std::optional<Plan> plan = find_plan(store, path);
  return (!plan || plan->session.empty()) && !follow_links(path).hard_linked &&
         std::ranges::none_of(
             sessions_with_plan_named(store, file_name_of(path)),
             [&](const Session& session) { return session.plan_path == path || !session.pinned; });
}

std::string own_plan_path(ToolContext& context) {
  context.store();
  context.project();
  const std::string& path = context.top_session().plan_path;
  if (path.empty()) {
    throw Error(ErrorCode::not_found,
                "this session has no plan file. A subagent reports to its parent instead");
  }
  return path;
}

bool is_own(ToolContext& context, const std::string& path) {
  return context.has_session() && context.top_session().plan_path == path;
}

/// The session's own plan, or the shared plan that the call names.
std::string named_plan_path(ToolContext& context, const Json& input) {
  const std::string& name = text_member(input, "name");
  if (name.empty()) {
    return own_plan_path(context);
  }
  std::string path = shared_plan_path(context.project(), name);
  if (!is_own(context, path) && !is_shared(context.store(), path)) {
    throw Error(ErrorCode::denied, fmt::format("\"{}\" is another session's plan. Leave out the name to "
                                               "reach your own; plan_list shows the shared ones",
                                               name));
  }
  return path;
}

void refuse_subagent(const ToolContext& context) {
  if (!context.session().parent.empty()) {
    throw Error(ErrorCode::denied,
                "a subagent cannot change its parent's plan. Report to the parent instead");
  }
}

Plan existing_plan(ToolContext& context, const std::string& path) {
  const Observation seen = record_plan(context.store(), path);
  if (!seen.problem.empty()) {
    throw Error(ErrorCode::invalid_argument, seen.problem);
  }
  if (!seen.plan.present) {
    throw Error(ErrorCode::not_found, "that plan has not been written. plan_write creates it");
  }
  return seen.plan;
}

Json summary_of(const Plan& plan) {
  return {{"name", plan.name()},
          {"path", plan.path},
          {"version", plan.version},
          {"status", name_of(plan.status)}};
}

Json read(ToolContext& context, const Json& input) {
  const Plan plan = existing_plan(context, named_plan_path(context, input));
  Json result = summary_of(plan);
  result["content"] = decode_text(current_text(context.store(), plan));
  return result;
}

Json write(ToolContext& context, const Json& input) {
  const std::string path = named_plan_path(context, input);
  PlanWrite change{.content = text_member(input, "content")};
  if (input.contains("expected_version")) {
    change.expected_version = member(input, "expected_version").integer();
  }
  if (is_own(context, path)) {
    refuse_subagent(context);
  } else if (!change.expected_version) {
    change.expected_version = 0;
  }
  context.require_permission_to_write("plan_write", path);
  try {
    return summary_of(write_plan(context.store(), context.project(), path, change));
  } catch (const VersionConflict& conflict) {
    throw Error(
        ErrorCode::conflict,
        fmt::format("version conflict: the plan is at version {}, not {}, so nothing was written. Read it, "
                    "merge your change, and pass that version as expected_version (0 for a new plan)",
                    conflict.current_version, conflict.expected_version));
  }
}

Json mark_ready(ToolContext& context, const Json& /*input*/) {
  refuse_subagent(context);
  const std::string path = own_plan_path(context);
  // One transaction, or an approval that came between the look and the mark would be lost.
  Transaction transaction(context.store());
  Plan plan = existing_plan(context, path);
  if (plan.status == PlanStatus::draft) {
    plan = mark_plan(context.store(), path, PlanStatus::ready, plan.version);
  }
  transaction.commit();
  return summary_of(plan);
}

Json list(ToolContext& context, const Json& /*input*/) {
  Json plans = Json::array();
  for (const Plan& plan : list_plans(context.store(), context.project(), false).plans) {
    if (is_shared(context.store(), plan.path)) {
      plans.push_back(summary_of(plan));
      plans.elements().back()["title"] = plan.title.empty() ? plan.heading : plan.title;
    }
  }
  return {{"plans", plans}};
}

}  // namespace

std::vector<Tool> plan_tools() {
  const ToolArgument name{"name", Type::text, "A shared plan; omit for this session's"};
  return {
      {"plan_read", "Read this session's plan, or a shared plan.", {name}, read, true},
      {"plan_write",
       "Write this session's plan, or a shared plan, replacing all of its Markdown.",
       {{"content", Type::text, "", true},
        name,
        {"expected_version", Type::number, "The version you read; needed to replace a shared plan"}},
       write},
      {"plan_ready", "Mark this session's plan as ready for the user's review.", {}, mark_ready},
      {"plan_list", "List the project's shared plans.", {}, list, true},
  };
}

}  // namespace planguard
