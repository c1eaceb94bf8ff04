#include <algorithm>

#include "guard/app/plans/reading.hpp"
#include "guard/app/plans/wording.hpp"
#include "guard/app/plans/writing.hpp"
#include "guard/front/cli/markdown/document.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/command.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/terminal.hpp"
#include "watch/plans/guarded_writes.hpp"

// Reading and editing a plan as a person does.
namespace planguard {
namespace {

void print_next_steps(const Plan& plan) {
  const std::string name = printable(shell_quoted(plan.name()));
  if (plan.changed_since_approval()) {
    print_line(coloured(fmt::format("What changed: planguard plans diff {}", name), Colour::dim));
  }
  if (plan.status == PlanStatus::draft || plan.status == PlanStatus::ready) {
    print_line(coloured(
        fmt::format("To approve:   planguard plans approve {} --expected-version {}", name, plan.version),
        Colour::dim));
  }
}

int run_show(const Arguments& arguments) {
  // It only reads, and is often piped to a pager.
  const NameMatch match = is_terminal(Stream::error) ? NameMatch::part : NameMatch::whole;
  PlanChoice choice = choose_plan(arguments, Purpose::read, match);
  const auto version = arguments.number("--version", 1);
  const PlanText text = read_plan(choice.store, choice.target, version);
  if (arguments.json()) {
    print_json({{"plan", plan_json_with_text(text)}});
    return k_exit_ok;
  }
  print_markdown(decode_text(text.bytes), arguments.has("--numbers"));
  // Below the text, where a long plan leaves the eye.
  print_line("\n" + coloured(printable(version ? fmt::format("{}: version {}", text.plan.name(), *version)
                                               : plan_summary(text.plan)),
                             Colour::bold));
  if (!version) {
    print_next_steps(text.plan);
  }
  return k_exit_ok;
}

Error with_kept_copy(const Error& error, const std::string& copy) {
  return {error.code(), fmt::format("{}. Your text is kept in {}", error.what(), copy)};
}

Plan save_edit(PlanChoice& choice, const Plan& plan, const std::string& copy, const std::string& edited) {
  try {
    return update_plan(choice.store, person_at_terminal(), choice.target, {edited}, plan.version);
  } catch (const VersionConflict& conflict) {
    throw Error(
        ErrorCode::conflict,
        fmt::format("the plan changed while you edited version {0}, so nothing was saved. Your text is kept "
                    "in {1}. See `planguard plans diff {2} --from {0}`, merge, then run `planguard plans "
                    "update {2} --file {3} --expected-version {4}`",
                    plan.version, copy, shell_quoted(plan.name()), shell_quoted(copy),
                    conflict.current_version));
  } catch (const Error& error) {
    throw with_kept_copy(error, copy);
  }
}

/// On a copy, so that neither the agent's write nor the person's can replace the other unseen.
int run_edit(const Arguments& arguments) {
  PlanChoice choice = choose_plan(arguments, Purpose::change);
  const auto editor =
      environment_variable("VISUAL") ? environment_variable("VISUAL") : environment_variable("EDITOR");
  if (!editor && !person_is_present()) {
    throw Error(
        ErrorCode::invalid_argument,
        "there is no terminal for an editor. Set $VISUAL or $EDITOR, or use `planguard plans update`");
  }
  const PlanText text = read_plan(choice.store, choice.target);
  const std::string copy =
      fmt::format("{}/edits/{}-{}.md", state_directory(), shorten(text.plan.name(), 200), now_ms());
  write_atomically(copy, text.bytes, IfExists::replace, 0600);

  // The variable may hold options too, as in "code --wait".
  const bool succeeded =
      run_on_terminal({{"sh", "-c", editor.value_or("vi") + " \"$1\"", "sh", copy}}).code == 0;
  const std::string edited = read_file(copy, k_max_plan_size).value_or(text.bytes);
  const bool changed = edited != text.bytes;
  if (!changed) {
    remove_file(copy);
  }
  if (!succeeded) {
    const Error failure(
        ErrorCode::invalid_argument,
        fmt::format("the editor `{}` failed, so nothing was saved. $VISUAL or $EDITOR chooses it",
                    editor.value_or("vi")));
    throw changed ? with_kept_copy(failure, copy) : failure;
  }
  if (!changed) {
    return print_plan(arguments, plan_at(choice.store, choice.target), "No change to ");
  }
  const Plan plan = save_edit(choice, text.plan, copy, edited);
  remove_file(copy);
  return print_plan(arguments, plan, "Updated ");
}

}  // namespace

Commands plan_terminal_commands() {
  return {
      {"plans show", "Show a plan, laid out for reading",
       plan_parameters({{"--version", "N", "This version, in place of the current one"},
                        {"--numbers", "", "With line numbers"}}),
       run_show},
      {"plans edit", "Change a plan in $VISUAL or $EDITOR; nobody's change is overwritten", plan_parameters(),
       run_edit},
  };
}

}  // namespace planguard
