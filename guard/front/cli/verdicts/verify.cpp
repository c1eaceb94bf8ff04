#include <algorithm>
#include <array>

#include "guard/app/verify/checks.hpp"
#include "guard/app/verify/report.hpp"
#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/diff.hpp"
#include "guard/front/cli/input.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

using Since = Verification::Since;
using TaskEntry = TaskReport::Entry;

Json checks_json(const Verification& result) {
  Json checks = Json::array();
  for (const auto& [state, run] : result.checks) {
    Json check{{"command", run.command}, {"state", name_of(state)}};
    if (state != Check::State::not_run) {
      check.update({{"exit_status", run.status},
                    {"stopped", text_or_null(run.stopped)},
                    {"output", run.output},
                    {"ran_at", iso_time(run.time)},
                    {"duration_ms", run.duration_ms}});
    }
    checks.push_back(std::move(check));
  }
  return checks;
}

Json verification_json(const Verification& result, bool passed) {
  Json denied = Json::array();
  Json denials = Json::array();
  for (const auto& [path, verdict] : result.denied) {
    denied.push_back(path);
    denials.push_back({{"path", path},
                       {"rule", name_of(verdict.rule)},
                       {"reason", verdict.reason},
                       {"origin", describe(verdict.origin)}});
  }
  const PlanCoverage& coverage = result.coverage;
  return {{"plan_file", result.plan_file},
          {"version", result.version > 0 ? Json(result.version) : Json()},
          {"root", result.top},
          {"since", result.since == Since::handoff      ? "handoff"
                    : result.since == Since::merge_base ? "merge-base"
                                                        : "head"},
          {"commit", text_or_null(result.work.commit)},
          {"passed", passed},
          {"names_files", coverage.names_files},
          {"changed", result.changed},
          {"planned", coverage.planned},
          {"related", coverage.related},
          {"unplanned", coverage.unplanned},
          {"untouched", coverage.untouched},
          {"denied", denied},
          {"denials", denials},
          {"lingering", result.lingering},
          {"unproven", result.tasks.texts_where(&TaskEntry::unproven)},
          {"dropped_tasks", result.tasks.texts_where(&TaskEntry::dropped)},
          {"added_tasks", result.tasks.texts_where(&TaskEntry::added)},
          {"checks", checks_json(result)},
          {"notes", result.notes}};
}

Colour colour_of_label(std::string_view label) {
  return is_one_of(label, {"as planned", "passed"})   ? Colour::green
         : label == "related"                         ? Colour::cyan
         : is_one_of(label, {"untouched", "not run"}) ? Colour::dim
         : is_one_of(label, {"denied", "failed"})     ? Colour::red
                                                      : Colour::yellow;
}

void print_verification(const Verification& result) {
  for (const auto& [label, text] : report_lines(result)) {
    print_line(label.empty()
                   ? printable(text)
                   : fmt::format("  {}  {}", coloured(fmt::format("{:10}", label), colour_of_label(label)),
                                 printable(text)));
  }
}

CheckedWork verify_as_asked(const Arguments& arguments) {
  if (std::ranges::count_if(std::array{"NAME", "--session", "--file"},
                            [&](const char* name) { return arguments.has(name); }) > 1) {
    throw Error(ErrorCode::invalid_argument, "name the plan in one way: NAME, --session ID or --file FILE");
  }
  const VerifyRequest request{working_directory(), arguments.value("--base"),
                              arguments.value("--session").value_or("")};
  if (const auto file = arguments.value("--file")) {
    if (arguments.has("--run")) {
      throw Error(ErrorCode::invalid_argument,
                  "--run runs only checks that were approved or handed off, which --file cannot tell. Name "
                  "the plan instead");
    }
    return {verify_file(typed_path(*file), request)};
  }
  PlanChoice choice = choose_plan(arguments, Purpose::read);
  if (!arguments.has("--run")) {
    return {verify_plan(choice.store, choice.target, request)};
  }
  return run_checks(choice.store, choice.target,
                    {request,
                     std::chrono::seconds(std::min<int64_t>(
                         arguments.number("--timeout", 1).value_or(k_usual_check_time.count()), INT32_MAX)),
                     [&](const std::string& command) {
                       if (!arguments.json()) {
                         print_note("Running " + printable(command));
                       }
                     }});
}

int run_verify(const Arguments& arguments) {
  const auto [result, any_failed] = verify_as_asked(arguments);
  const bool passed = result.passes(arguments.has("--strict")) && !any_failed;
  const std::vector<FileDiff> files = arguments.has("--diff") ? diff_of(result) : std::vector<FileDiff>();
  if (!arguments.json()) {
    print_verification(result);
    for (const FileDiff& file : files) {
      print_diff(patch_text(file));
    }
  } else {
    Json document = verification_json(result, passed);
    if (arguments.has("--diff")) {
      std::string patch;
      for (const FileDiff& file : files) {
        patch += patch_text(file);
      }
      document["diff"] = std::move(patch);
    }
    print_json(document);
  }
  return passed ? k_exit_ok : k_exit_denied;
}

}  // namespace

Commands verify_commands() {
  return {
      {"plans verify", "Compare the files that changed with those that a plan names",
       plan_parameters({{"--file", "FILE", "This file as the plan, in place of NAME; needs no store"},
                        {"--base", "REV", "Compare with the merge base of REV, in place of the handoff"},
                        {"--strict", "", "Exit with 2 for unplanned changes too, not only for denied ones"},
                        {"--diff", "", "Also show the changes, as a unified diff"},
                        {"--run", "", "Run the plan's checks, and exit with 2 if one fails"},
                        {"--timeout", "SECONDS", "How long each check may take; 600 by default"}}),
       run_verify}};
}

}  // namespace planguard
