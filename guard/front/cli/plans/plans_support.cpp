#include "guard/front/cli/plans/plans_support.hpp"

#include "guard/app/plans/wording.hpp"
#include "guard/front/cli/commands.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/plans/team/sharing.hpp"

namespace planguard {

namespace {

PlanChoice choose_and_say(const PlanQuery& query, Purpose purpose, bool is_quiet) {
  PlanChoice choice = choose_plan(query, purpose);
  const std::string name = Plan{.path = choice.target.path}.name();
  if (!is_quiet && !choice.target.foreign_root.empty()) {
    print_note(printable(
        fmt::format("planguard: {} is a plan of another project, {}", name, choice.target.foreign_root)));
  }
  if (!is_quiet && !query.name && !query.session) {
    print_note(printable("planguard: this is about the plan " + name));
  }
  return choice;
}

}  // namespace

NameMatch match_at_terminal() {
  return person_is_present() ? NameMatch::part : NameMatch::whole;
}

PlanChoice choose_plan(const Arguments& arguments, Purpose purpose, NameMatch match) {
  return choose_and_say({arguments.value("NAME"), arguments.value("--session"), match}, purpose,
                        arguments.json());
}

PlanChoice choose_named_plan(const Arguments& arguments, Purpose purpose, NameMatch match) {
  return choose_and_say({.name = arguments.value("NAME"), .match = match}, purpose, arguments.json());
}

Parameter plan_name_parameter(bool required) {
  return {.name = "NAME",
          .help =
              "The plan's file name without .md; at a terminal, also a part of it, or latest. A command that "
              "only reads needs none",
          .required = required,
          .names_plan = true};
}

std::vector<Parameter> plan_parameters(const std::vector<Parameter>& more) {
  std::vector<Parameter> parameters{plan_name_parameter(false),
                                    {"--session", "ID", "The plan of this session, in place of NAME"}};
  parameters.insert(parameters.end(), more.begin(), more.end());
  return parameters;
}

Arguments shift_operands(const Arguments& arguments, const std::vector<std::string>& operands) {
  Arguments shifted = arguments;
  if (arguments.has("--session") && !arguments.has(operands.back())) {
    shifted.set("NAME", {});
    for (size_t at = 0; at < operands.size(); ++at) {
      shifted.set(operands[at], arguments.values(at == 0 ? "NAME" : operands[at - 1]));
    }
  }
  return shifted;
}

std::vector<Parameter> with_version_guard(std::vector<Parameter> parameters) {
  parameters.push_back(
      {"--expected-version", "N", "Exit with 3, changing nothing, unless the plan is at this version"});
  parameters.push_back({"--force", "", "Whatever its version is"});
  return parameters;
}

std::optional<int64_t> expected_version(const Arguments& arguments, VersionGuard guard) {
  const auto version = arguments.number("--expected-version", 1);
  if (version && arguments.has("--force")) {
    throw Error(ErrorCode::invalid_argument,
                "--expected-version and --force contradict each other. Give one of them");
  }
  if (guard == VersionGuard::required && !version && !arguments.has("--force")) {
    throw Error(ErrorCode::invalid_argument,
                "this could overwrite someone's change. Give --expected-version N, the version that you "
                "read, or --force");
  }
  return version;
}

Json plan_json(const Plan& plan) {
  return {{"name", plan.name()},
          {"path", plan.path},
          {"scope", plan.session.empty() ? "shared" : "session"},
          {"session", text_or_null(plan.session)},
          {"project", text_or_null(plan.root)},
          {"title", text_or_null(title_of(plan))},
          {"author", text_or_null(plan.author)},
          {"status", name_of(plan.status)},
          {"version", plan.version},
          {"approved_version", plan.approved_version == 0 ? Json() : Json(plan.approved_version)},
          {"approved_by", text_or_null(plan.approved_by)},
          {"approved_via", text_or_null(plan.approved_via)},
          {"approval_note", text_or_null(plan.approval_note)},
          {"changed_since_approval", plan.changed_since_approval()},
          {"rejected_version", plan.rejected_version == 0 ? Json() : Json(plan.rejected_version)},
          {"rejection", text_or_null(plan.rejection)},
          {"progress", {{"done", plan.progress.done}, {"total", plan.progress.total}}},
          {"essence", text_or_null(plan.essence)},
          {"team", plan.team.stamp.empty()
                       ? Json()
                       : Json{{"awaits", text_or_null(plan.is_open() && plan.status != PlanStatus::approved
                                                          ? plan.team.awaited
                                                          : "")},
                              {"remarks", plan.team.remarks},
                              {"problems", plan.team.problems}}},
          {"deleted", !plan.present},
          {"updated_at", iso_time(plan.updated)}};
}

Json plan_json_with_text(const PlanText& text) {
  Json described = plan_json(text.plan);
  described["content"] = decode_text(text.bytes);
  return described;
}

int print_plan(const Arguments& arguments, const Plan& plan, std::string_view verb) {
  arguments.json() ? print_json({{"plan", plan_json(plan)}})
                   : print_line(printable(fmt::format("{}{}", verb, plan_summary(plan))));
  return k_exit_ok;
}

void print_next_step(const Arguments& arguments, const PlanTarget& target) {
  if (const std::string step = arguments.json() ? "" : what_to_commit(target.project, {.path = target.path});
      !step.empty()) {
    print_line(printable_lines(step));
  }
}

int print_decided_plan(const Arguments& arguments, const PlanTarget& target, const Plan& plan) {
  if (arguments.json()) {
    print_json(
        {{"plan", plan_json(plan)}, {"next_step", text_or_null(what_to_commit(target.project, plan))}});
    return k_exit_ok;
  }
  print_plan(arguments, plan);
  for (const std::string& line : team_news(plan, target.project.policy)) {
    print_line("  " + printable(line));
  }
  print_next_step(arguments, target);
  return k_exit_ok;
}

Commands plans_commands() {
  Commands commands{{"plans", "Read, review, approve and share plans"}};
  for (const Commands& group : {plan_listing_commands(), plan_terminal_commands(), plan_reading_commands(),
                                plan_review_commands(), plan_comment_commands(), plan_changing_commands()}) {
    commands.insert(commands.end(), group.begin(), group.end());
  }
  return commands;
}

}  // namespace planguard
