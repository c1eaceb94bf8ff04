#include <algorithm>
#include <array>

#include "guard/app/verify/verification.hpp"
#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/input.hpp"
#include "guard/front/cli/plans/plans_support.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

using Since = Verification::Since;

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
          {"commit", result.commit.empty() ? Json() : Json(result.commit)},
          {"passed", passed},
          {"names_files", coverage.names_files},
          {"changed", result.changed},
          {"planned", coverage.planned},
          {"related", coverage.related},
          {"unplanned", coverage.unplanned},
          {"untouched", coverage.untouched},
          {"denied", denied},
          {"denials", denials},
          {"notes", result.notes}};
}

void print_paths(std::string_view label, Colour colour, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    print_line(fmt::format("  {}  {}", coloured(fmt::format("{:9}", label), colour), printable(path)));
  }
}

void print_verification(const Verification& result) {
  constexpr size_t k_short_commit = 7;
  const std::string commit = result.commit.empty() ? "the start" : result.commit.substr(0, k_short_commit);
  const std::string home = home_directory();
  print_line(printable(fmt::format("{}{} against {} since {}", file_name_of(result.plan_file),
                                   result.version > 0 ? fmt::format(", version {},", result.version) : "",
                                   short_path(result.top, "/", home),
                                   result.since == Since::handoff ? "the handoff" : commit)));
  const PlanCoverage& coverage = result.coverage;
  print_paths("planned", Colour::green, coverage.planned);
  print_paths("related", Colour::cyan, coverage.related);
  print_paths("untouched", Colour::dim, coverage.untouched);
  print_paths("unplanned", Colour::yellow, coverage.unplanned);
  for (const auto& [path, verdict] : result.denied) {
    const std::string origin =
        verdict.origin.file.empty() ? "" : ' ' + short_path(describe(verdict.origin), result.top, home);
    print_paths("denied", Colour::red, {fmt::format("{}  [{}]{}", path, name_of(verdict.rule), origin)});
  }
  print_line(counts_text(result));
  for (const std::string& note : result.notes) {
    print_line(note);
  }
}

Verification verify_as_asked(const Arguments& arguments) {
  if (std::ranges::count_if(std::array{"NAME", "--session", "--file"},
                            [&](const char* name) { return arguments.has(name); }) != 1) {
    throw Error(ErrorCode::invalid_argument, "name the plan in one way: NAME, --session ID or --file FILE");
  }
  const VerifyRequest request{working_directory(), arguments.value("--base"),
                              arguments.value("--session").value_or("")};
  if (const auto file = arguments.value("--file")) {
    return verify_file(typed_path(*file), request);
  }
  PlanChoice choice = choose_plan(arguments, StoreAccess::write_if_possible);
  return verify_plan(choice.store, choice.target, request);
}

int run_verify(const Arguments& arguments) {
  const Verification result = verify_as_asked(arguments);
  const bool passed = result.passes(arguments.has("--strict"));
  arguments.json() ? print_json(verification_json(result, passed)) : print_verification(result);
  return passed ? k_exit_ok : k_exit_denied;
}

}  // namespace

Commands verify_commands() {
  return {
      {"plans verify", "Compare the files that changed with those that a plan names",
       plan_parameters({{"--file", "FILE", "This file as the plan, in place of NAME; needs no store"},
                        {"--base", "REV", "Compare with the merge base of REV, in place of the handoff"},
                        {"--strict", "", "Exit with 2 for unplanned changes too, not only for denied ones"}}),
       run_verify}};
}

}  // namespace planguard
