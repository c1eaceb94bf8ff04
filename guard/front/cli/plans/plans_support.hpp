#pragma once

#include "guard/front/cli/command.hpp"
#include "watch/json/json.hpp"
#include "watch/plans/plans.hpp"
#include "watch/store/store.hpp"

// What the `plans` commands have in common.
namespace planguard {

/// The plan that a command is about.
struct PlanChoice {
  Database store;
  Project project;
  std::string path;
};

/// The plan's file. Says so if the plan is another project's, as it can be in a shared plans directory.
std::string plan_named(Database& store, const Project& project, const Arguments& arguments,
                       const std::string& name);

/// By `name` or by --session: exactly one of them.
PlanChoice choose_plan(const Arguments& arguments, const std::optional<std::string>& name,
                       StoreAccess access);
inline PlanChoice choose_plan(const Arguments& arguments, StoreAccess access) {
  return choose_plan(arguments, arguments.value("NAME"), access);
}

/// NAME and --session, then `more`.
std::vector<Parameter> plan_parameters(const std::vector<Parameter>& more = {});

Json plan_json(const Plan& plan);
/// "3/7", or empty without tasks.
std::string progress_text(const Plan& plan);
/// "add-cache: version 3, draft, 3/7 tasks done"
std::string plan_line(const Plan& plan);

Commands plan_reading_commands();
Commands plan_changing_commands();

}  // namespace planguard
