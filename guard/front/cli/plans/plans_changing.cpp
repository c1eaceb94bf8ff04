#include "guard/front/cli/input.hpp"
#include "guard/front/output/output.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "watch/daemon/control.hpp"
#include "watch/json/json.hpp"
#include "watch/plans/catalog.hpp"
#include "watch/plans/editing.hpp"
#include "watch/plans/record.hpp"
#include "watch/plans/session_plan.hpp"

namespace planguard {
namespace {

enum class Guard { optional, required };

std::optional<int64_t> expected_version(const Arguments& arguments, Guard guard) {
  const auto version = arguments.number("--expected-version", 1);
  if (version && arguments.has("--force")) {
    throw Error(ErrorCode::invalid_argument,
                "--expected-version and --force contradict each other. Give one of them");
  }
  if (guard == Guard::required && !version && !arguments.has("--force")) {
    throw Error(ErrorCode::invalid_argument,
                "this could overwrite someone's change. Give --expected-version N, the version that you "
                "read, or --force");
  }
  return version;
}

PlanStatus settable_status(const std::string& name) {
  const auto status = plan_status_named(lowercase(name));
  if (status == PlanStatus::approved) {
    throw Error(ErrorCode::invalid_argument, "only `planguard plans approve` approves a plan");
  }
  return status ? *status
                : throw Error(ErrorCode::invalid_argument,
                              fmt::format("a plan's status is draft, ready or done; not \"{}\"", name));
}

int show(const Arguments& arguments, const Plan& plan, std::string_view verb = "") {
  arguments.json() ? print_json({{"plan", plan_json(plan)}})
                   : print_line(fmt::format("{}{}", verb, plan_line(plan)));
  return k_exit_ok;
}

Plan mark(const Arguments& arguments, PlanChoice& choice, PlanStatus status, std::optional<int64_t> version) {
  claim_plan(choice.store, choice.project, choice.path);
  Plan plan = mark_plan(choice.store, choice.path, status, version);
  if (plan.status != status && !arguments.json()) {
    print_note(
        "planguard: every task is ticked, so the plan stays done. Add a task or untick one to reopen it.");
  }
  // The mark may have made a handoff due, and only a watcher runs the command for it.
  if (const Policy& policy = choice.project.policy; policy.watch_autostart && !policy.handoff_run.empty()) {
    start_watcher_if_absent();
  }
  return plan;
}

int write_and_show(const Arguments& arguments, PlanChoice& choice, PlanWrite write, std::string_view verb) {
  const auto status =
      arguments.has("--status") ? std::optional(settable_status(*arguments.value("--status"))) : std::nullopt;
  write.content = read_input(*arguments.value("--file"), k_max_plan_size);
  write.title = arguments.value("--title");
  write.author = arguments.value("--author");
  const Plan plan = write_plan(choice.store, choice.project, choice.path, write);
  return show(arguments, status ? mark(arguments, choice, *status, plan.version) : plan, verb);
}

int run_create(const Arguments& arguments) {
  const Project project = load_current_project();
  const std::string path = shared_plan_path(project, *arguments.value("NAME"));
  PlanChoice choice{open_store(StoreAccess::write), project, path};
  return write_and_show(arguments, choice, {.expected_version = 0}, "Created ");
}

int run_update(const Arguments& arguments) {
  const auto version = expected_version(arguments, Guard::required);
  PlanChoice choice = choose_plan(arguments, StoreAccess::write);
  return write_and_show(arguments, choice, {.expected_version = version, .must_exist = true}, "Updated ");
}

int run_restore(const Arguments& arguments) {
  const auto version = expected_version(arguments, Guard::optional);
  PlanChoice choice = choose_plan(arguments, StoreAccess::write);
  const Plan plan = record_plan(choice.store, choice.path).plan;
  const int64_t wanted = *arguments.number("--version", 1);
  const PlanWrite write{
      .content = revision_text(choice.store, plan, wanted), .expected_version = version, .restores = true};
  return show(arguments, write_plan(choice.store, choice.project, choice.path, write),
              fmt::format("Restored version {} as ", wanted));
}

int run_status(const Arguments& arguments) {
  // With --session, the only operand is the status.
  const bool shifted = arguments.has("--session") && !arguments.has("STATUS");
  const auto name = shifted ? std::nullopt : arguments.value("NAME");
  const auto wanted = arguments.value(shifted ? "NAME" : "STATUS");
  if (!wanted) {
    PlanChoice choice = choose_plan(arguments, name, StoreAccess::write_if_possible);
    return show(arguments, require_plan(choice.store, choice.path));
  }
  if (inside_confined_shell()) {
    throw Error(
        ErrorCode::denied,
        "a planning agent's shell is read-only, so it cannot set a status. Use planguard's plan tool");
  }
  const PlanStatus status = settable_status(*wanted);
  const auto version = expected_version(arguments, Guard::optional);
  PlanChoice choice = choose_plan(arguments, name, StoreAccess::write);
  return show(arguments, mark(arguments, choice, status, version));
}

int run_approve(const Arguments& arguments) {
  const auto version = expected_version(arguments, Guard::optional);
  PlanChoice choice = choose_plan(arguments, StoreAccess::write);
  return show(arguments, mark(arguments, choice, PlanStatus::approved, version));
}

int run_adopt(const Arguments& arguments) {
  const std::string session = *arguments.value("--session");
  if (session.empty()) {
    throw Error(ErrorCode::invalid_argument,
                "--session is empty. `planguard status` lists this project's sessions");
  }
  const Project project = load_current_project();
  Database store = open_store(StoreAccess::write);
  const bool is_known = find_session(store, session).has_value();
  const Plan plan =
      adopt_plan(store, project, plan_named(store, project, arguments, *arguments.value("NAME")), session);
  if (!is_known && !arguments.json()) {
    print_note(
        fmt::format("planguard: {} has made no call yet. `planguard status` lists the sessions that have.",
                    printable(session)));
  }
  return show(arguments, plan, fmt::format("{} now continues ", printable(session)));
}

int run_delete(const Arguments& arguments) {
  const auto version = expected_version(arguments, Guard::required);
  PlanChoice choice = choose_plan(arguments, StoreAccess::write);
  const Plan plan = delete_plan(choice.store, choice.path, version);
  if (arguments.json()) {
    print_json({{"deleted", plan_json(plan)}});
  } else {
    print_line(printable(fmt::format("Deleted {}. `planguard plans restore {} --version {}` brings it back.",
                                     plan.name(), shell_quoted(plan.name()), plan.version)));
  }
  return k_exit_ok;
}

}  // namespace

Commands plan_changing_commands() {
  const Parameter expected{"--expected-version", "N",
                           "Exit with 3, changing nothing, unless the plan is at this version"};
  const Parameter force{"--force", "", "Whatever its version is"};
  const Parameter file{"--file", "FILE", "The plan's text; - is standard input", true};
  const Parameter title{"--title", "TEXT", "A title, in place of its first heading"};
  const Parameter author{"--author", "TEXT", "Who wrote it"};
  const Parameter status{"--status", "STATUS", "draft, ready or done"};
  return {
      {"plans status", "Show a plan's status, or set it",
       plan_parameters({{"STATUS", "", "draft, ready or done"}, expected, force}), run_status},
      {"plans approve", "Approve a plan's present text; any edit but a tick voids the approval",
       plan_parameters({expected, force}), run_approve, true},
      {"plans restore", "Bring back an earlier version, as a new one",
       plan_parameters({{"--version", "N", "The version to bring back", true}, expected, force}), run_restore,
       true},
      {"plans adopt",
       "Let a session continue an existing plan; a shared plan becomes that session's",
       {{"NAME", "", "The plan's file name without .md", true},
        {"--session", "ID", "The session that takes it on", true}},
       run_adopt,
       true},
      {"plans create",
       "Make a shared, named plan",
       {{"NAME", "", "Lower-case letters, digits, - and _", true}, file, title, author, status},
       run_create,
       true},
      {"plans update", "Replace a plan's text",
       plan_parameters({file, title, author, status, expected, force}), run_update, true},
      {"plans delete", "Delete a plan's file; its versions stay", plan_parameters({expected, force}),
       run_delete, true},
  };
}

}  // namespace planguard
