#include "guard/app/plans/approval.hpp"
#include "guard/app/plans/starting.hpp"
#include "guard/app/verify/checks.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/plans/team/sharing.hpp"

namespace planguard {
namespace {

PlanReview review_from(const Arguments& arguments, const std::string& operand) {
  return {.note = arguments.value(operand).value_or(""),
          .expected_version = expected_version(arguments, VersionGuard::optional)};
}

int finish_verdict(const Arguments& arguments, PlanChoice& choice, const Plan& plan) {
  if (!arguments.has("--start")) {
    return print_decided_plan(arguments, choice.target, plan);
  }
  const TurnStart start = start_turn(choice.store, person_at_terminal(), plan);
  if (arguments.json()) {
    print_json({{"plan", plan_json(plan)},
                {"next_step", text_or_null(what_to_commit(choice.target.project, plan))},
                {"start",
                 {{"state", name_of(start.state)},
                  {"session", text_or_null(start.session)},
                  {"message", start.message}}}});
  } else {
    print_decided_plan(arguments, choice.target, plan);
    print_line(printable(start.message));
  }
  return k_exit_ok;
}

int run_approve(const Arguments& typed) {
  const Arguments arguments = shift_operands(typed, {"NOTE"});
  const PlanReview review = review_from(arguments, "NOTE");
  PlanChoice choice = choose_plan(arguments, Purpose::change);
  const Plan plan = approve_plan(choice.store, person_at_terminal(), choice.target, review);
  const int status = finish_verdict(arguments, choice, plan);
  if (const std::string remarks = remarks_on_approval(choice.store, choice.target, plan);
      !remarks.empty() && !arguments.json()) {
    print_note(remarks);
  }
  return status;
}

int run_reject(const Arguments& typed) {
  const Arguments arguments = shift_operands(typed, {"TEXT"});
  const PlanReview review = review_from(arguments, "TEXT");
  PlanChoice choice = choose_plan(arguments, Purpose::change);
  return finish_verdict(arguments, choice,
                        reject_plan(choice.store, person_at_terminal(), choice.target, review));
}

int run_release(const Arguments& arguments) {
  const std::string session = *arguments.value("--session");
  Database store = store_for(Purpose::change);
  const bool was_held = lift_gate(store, person_at_terminal(), session);
  if (arguments.json()) {
    print_json({{"session", session}, {"released", true}, {"was_held", was_held}});
  } else {
    print_line(printable(
        was_held
            ? session + " is released, and may build without a plan until it plans again."
            : session + " was not held. Until it plans again, neither the gate nor a write_scope binds it."));
  }
  return k_exit_ok;
}

int run_use(const Arguments& arguments) {
  const std::string session = *arguments.value("--session");
  PlanChoice choice = choose_named_plan(arguments, Purpose::change, match_at_terminal());
  const PlanUse use = use_plan(choice.store, person_at_terminal(), choice.target, session);
  if (!use.session_was_known && !arguments.json()) {
    print_note(
        fmt::format("planguard: {} has made no call yet. `planguard status` lists the sessions that have.",
                    printable(session)));
  }
  return print_plan(arguments, use.plan, session + " now continues ");
}

}  // namespace

Commands plan_review_commands() {
  const std::vector<Parameter> use_parameters{plan_name_parameter(true),
                                              {"--session", "ID", "The session that takes it on", true}};
  return {
      {"plans approve", "Approve a plan's present text; any edit but a tick voids the approval",
       plan_parameters(with_version_guard(
           {{"NOTE", "", "A note for Build"}, {"--start", "", "Also have its agent start building"}})),
       run_approve},
      {"plans reject", "Ask for changes: the plan becomes a draft, and loses any approval",
       plan_parameters(with_version_guard(
           {{"TEXT", "", "What should change"}, {"--start", "", "Also have its agent start revising"}})),
       run_reject},
      {"plans release",
       "Let a session that the gate holds build without a plan",
       {{"--session", "ID", "The session; `planguard status` lists them", true}},
       run_release},
      {"plans use", "Let a session continue an existing plan; a shared plan becomes that session's",
       use_parameters, run_use, Operands::plain, "adopt"},
  };
}

}  // namespace planguard
