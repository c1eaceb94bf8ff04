#include "guard/front/cli/plans/plans_support.hpp"

#include "guard/front/cli/commands.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/plans/catalog.hpp"
#include "watch/plans/session_plan.hpp"

namespace planguard {

std::string plan_named(Database& store, const Project& project, const Arguments& arguments,
                       const std::string& name) {
  std::string path = find_plan_path(store, project, name);
  if (const auto plan = find_plan(store, path);
      !arguments.json() && plan && !belongs_to(store, *plan, project)) {
    print_note(
        printable(fmt::format("planguard: {} is a plan of another project, {}", plan->name(), plan->root)));
  }
  return path;
}

PlanChoice choose_plan(const Arguments& arguments, const std::optional<std::string>& name,
                       StoreAccess access) {
  const auto session_id = arguments.value("--session");
  if (name.has_value() == session_id.has_value()) {
    throw Error(ErrorCode::invalid_argument,
                "name the plan either by NAME or by --session ID. `planguard status` shows both");
  }
  Database store = open_store(access);
  if (name) {
    Project project = load_current_project();
    std::string path = plan_named(store, project, arguments, *name);
    return {std::move(store), std::move(project), std::move(path)};
  }
  const Session session = require_session(store, *session_id);
  if (session.plan_path.empty()) {
    throw Error(ErrorCode::not_found,
                session.parent.empty()
                    ? fmt::format("the session {} gets its plan file at its next call", session.id)
                    : fmt::format("{} is a subagent, which has no plan. Its parent is {}", session.id,
                                  session.parent));
  }
  Project project = load_project(session.root);
  std::string path = plan_path_under(store, session, project.policy.plans_directory);
  return {std::move(store), std::move(project), std::move(path)};
}

std::vector<Parameter> plan_parameters(const std::vector<Parameter>& more) {
  std::vector<Parameter> parameters{{"NAME", "", "The plan's file name without .md"},
                                    {"--session", "ID", "The plan of this session, in place of NAME"}};
  parameters.insert(parameters.end(), more.begin(), more.end());
  return parameters;
}

Json plan_json(const Plan& plan) {
  return {{"name", plan.name()},
          {"path", plan.path},
          {"scope", plan.session.empty() ? "shared" : "session"},
          {"session", text_or_null(plan.session)},
          {"project", text_or_null(plan.root)},
          {"title", text_or_null(plan.title.empty() ? plan.heading : plan.title)},
          {"author", text_or_null(plan.author)},
          {"status", name_of(plan.status)},
          {"version", plan.version},
          {"approved_version", plan.approved_version == 0 ? Json() : Json(plan.approved_version)},
          {"progress", {{"done", plan.progress.done}, {"total", plan.progress.total}}},
          {"deleted", !plan.present},
          {"updated_at", iso_time(plan.updated)}};
}

std::string progress_text(const Plan& plan) {
  return plan.progress.total == 0 ? "" : fmt::format("{}/{}", plan.progress.done, plan.progress.total);
}

std::string plan_line(const Plan& plan) {
  return fmt::format("{}: version {}, {}{}", printable(plan.name()), plan.version,
                     plan.present ? name_of(plan.status) : "deleted",
                     plan.progress.total == 0 ? "" : fmt::format(", {} tasks done", progress_text(plan)));
}

Commands plans_commands() {
  Commands commands{{"plans", "Read, review, approve and share plans"}};
  for (const Commands& group : {plan_reading_commands(), plan_changing_commands()}) {
    commands.insert(commands.end(), group.begin(), group.end());
  }
  return commands;
}

}  // namespace planguard
