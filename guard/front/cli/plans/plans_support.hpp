#pragma once

#include "guard/app/plans/actor.hpp"
#include "guard/app/plans/reading.hpp"
#include "guard/front/cli/command.hpp"
#include "watch/json/json.hpp"

// What the `plans` commands have in common.
namespace planguard {

inline Actor person_at_terminal() {
  return Actor::person("cli");
}

/// A part of a name serves only where a person types and reads.
NameMatch match_at_terminal();

/// By NAME or by --session. Says which plan it took if neither was given, and if it is another project's.
PlanChoice choose_plan(const Arguments& arguments, Purpose purpose, NameMatch match = match_at_terminal());
/// By NAME alone, for a command whose --session means something else.
PlanChoice choose_named_plan(const Arguments& arguments, Purpose purpose, NameMatch match);

Parameter plan_name_parameter(bool required);
/// NAME and --session, then `more`.
std::vector<Parameter> plan_parameters(const std::vector<Parameter>& more = {});

/// For a command with NAME and then `operands`: with --session, the first that was typed is not NAME.
Arguments shift_operands(const Arguments& arguments, const std::vector<std::string>& operands);

enum class VersionGuard { optional, required };

std::vector<Parameter> with_version_guard(std::vector<Parameter> parameters = {});
std::optional<int64_t> expected_version(const Arguments& arguments, VersionGuard guard);

Json plan_json(const Plan& plan);
Json plan_json_with_text(const PlanText& text);
/// As JSON, or as one line after `verb`. Returns the exit status.
int print_plan(const Arguments& arguments, const Plan& plan, std::string_view verb = "");
/// The same after a person's word, with what their team's rules make of it and what to commit.
int print_decided_plan(const Arguments& arguments, const PlanTarget& target, const Plan& plan);
/// What to commit, if anything, unless the output is JSON.
void print_next_step(const Arguments& arguments, const PlanTarget& target);

Commands plan_listing_commands();
Commands plan_terminal_commands();
Commands plan_reading_commands();
Commands plan_review_commands();
Commands plan_comment_commands();
Commands plan_changing_commands();

}  // namespace planguard
