#include "guard/app/plans/reading.hpp"
#include "guard/app/plans/writing.hpp"
#include "guard/front/cli/input.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

PlanStatus typed_status(const std::string& name) {
  const auto status = plan_status_named(lowercase(name));
  return status ? *status
                : throw Error(ErrorCode::invalid_argument,
                              fmt::format("a plan's status is draft, ready or done; not \"{}\"", name));
}

PlanDraft draft_from(const Arguments& arguments) {
  PlanDraft draft{.title = arguments.value("--title"), .author = arguments.value("--author")};
  if (const auto status = arguments.value("--status")) {
    draft.status = typed_status(*status);
  }
  draft.content = read_input(*arguments.value("--file"), k_max_plan_size);
  return draft;
}

int run_create(const Arguments& arguments) {
  const Project project = load_current_project();
  const PlanDraft draft = draft_from(arguments);
  Database store = store_for(Purpose::change);
  return print_plan(arguments,
                    create_plan(store, person_at_terminal(), project, *arguments.value("NAME"), draft),
                    "Created ");
}

int run_update(const Arguments& arguments) {
  const auto version = expected_version(arguments, VersionGuard::required);
  PlanChoice choice = choose_plan(arguments, Purpose::change, NameMatch::whole);
  const Plan plan =
      update_plan(choice.store, person_at_terminal(), choice.target, draft_from(arguments), version);
  return print_plan(arguments, plan, "Updated ");
}

int run_restore(const Arguments& arguments) {
  const auto version = expected_version(arguments, VersionGuard::optional);
  const int64_t wanted = *arguments.number("--version", 1);
  PlanChoice choice = choose_plan(arguments, Purpose::change);
  return print_plan(arguments,
                    restore_plan(choice.store, person_at_terminal(), choice.target, wanted, version),
                    fmt::format("Restored version {} as ", wanted));
}

int run_status(const Arguments& typed) {
  const Arguments arguments = shift_operands(typed, {"STATUS"});
  const auto wanted = arguments.value("STATUS");
  if (!wanted) {
    PlanChoice choice = choose_plan(arguments, Purpose::read);
    return print_plan(arguments, present_plan(choice.store, choice.target));
  }
  const PlanStatus status = typed_status(*wanted);
  const auto version = expected_version(arguments, VersionGuard::optional);
  PlanChoice choice = choose_plan(arguments, Purpose::change);
  return print_decided_plan(
      arguments, choice.target,
      set_plan_status(choice.store, person_at_terminal(), choice.target, status, version));
}

int run_delete(const Arguments& arguments) {
  const auto version = expected_version(arguments, VersionGuard::required);
  PlanChoice choice = choose_plan(arguments, Purpose::change, NameMatch::whole);
  const Plan plan = remove_plan(choice.store, person_at_terminal(), choice.target, version);
  if (arguments.json()) {
    print_json({{"deleted", plan_json(plan)}});
  } else {
    print_line(printable(fmt::format("Deleted {}. `planguard plans restore {} --version {}` brings it back.",
                                     plan.name(), shell_quoted(plan.name()), plan.version)));
  }
  return k_exit_ok;
}

/// For commands that lose a text, where a part of a name will not do.
std::vector<Parameter> whole_name_parameters(const std::vector<Parameter>& more) {
  std::vector<Parameter> parameters = plan_parameters(with_version_guard(more));
  parameters.front().help = "The plan's whole file name without .md";
  return parameters;
}

}  // namespace

Commands plan_changing_commands() {
  const Parameter file{"--file", "FILE", "The plan's text; - is standard input", true};
  const Parameter title{"--title", "TEXT", "A title, in place of its first heading"};
  const Parameter author{"--author", "TEXT", "Who wrote it"};
  const Parameter status{"--status", "STATUS", "draft, ready or done"};
  return {
      {"plans status", "Show a plan's status, or set it",
       plan_parameters(with_version_guard({{"STATUS", "", "draft, ready or done"}})), run_status},
      {"plans restore", "Bring back an earlier version, as a new one",
       plan_parameters(with_version_guard({{"--version", "N", "The version to bring back", true}})),
       run_restore},
      {"plans create",
       "Make a shared, named plan",
       {{"NAME", "", "Lower-case letters, digits, - and _", true}, file, title, author, status},
       run_create},
      {"plans update", "Replace a plan's text", whole_name_parameters({file, title, author, status}),
       run_update},
      {"plans delete", "Delete a plan's file; its versions stay", whole_name_parameters({}), run_delete},
  };
}

}  // namespace planguard
