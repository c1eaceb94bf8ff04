#include <algorithm>

#include "guard/app/judge/policy_report.hpp"
#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/setup/setup.hpp"
#include "guard/front/cli/verdicts/policy_replay.hpp"
#include "guard/front/cli/verdicts/verdict_output.hpp"
#include "guard/front/output/output.hpp"
#include "guard/hosts/embedded.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

Json json_of(const SettingValue& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json setting_json(const SettingInForce& setting) {
  std::vector<std::string> origins;
  std::ranges::transform(setting.origins, std::back_inserter(origins), describe);
  Json row = {{"key", setting.key}, {"value", json_of(setting.value)}, {"origin", origins.back()}};
  if (origins.size() > 1) {
    row["origins"] = origins;
  }
  return row;
}

int run_show(const Arguments& arguments) {
  const auto [project, settings] = policy_in_force(working_directory(), candidate_policy(arguments));
  if (arguments.json()) {
    Json rows = Json::array();
    for (const SettingInForce& setting : settings) {
      rows.push_back(setting_json(setting));
    }
    print_json({{"project", project.root}, {"settings", rows}});
    return k_exit_ok;
  }
  std::vector<std::vector<std::string>> table{{"KEY", "FROM", "VALUE"}};
  for (const SettingInForce& setting : settings) {
    std::vector<std::string> origins;
    origins.reserve(setting.origins.size());
    for (const Origin& origin : setting.origins) {
      origins.push_back(short_path(describe(origin), project.top, project.home));
    }
    const auto* text = std::get_if<std::string>(&setting.value);
    table.push_back(
        {setting.key, join(origins, ", "), text != nullptr ? *text : json_text(json_of(setting.value))});
  }
  print_table(table);
  return k_exit_ok;
}

int run_tests(const Arguments& arguments) {
  const auto [project, outcomes, failed] = test_policy(working_directory(), candidate_policy(arguments));
  Json results = Json::array();
  for (const auto& [test, verdict] : outcomes) {
    const bool passed = verdict.allowed == test.expect_allow;
    const char* expected = test.expect_allow ? "allow" : "deny";
    results.push_back({{"agent", test.agent},
                       {"write", test.write},
                       {"expect", expected},
                       {"decision", verdict.allowed ? "allow" : "deny"},
                       {"passed", passed},
                       {"rule", name_of(verdict.rule)},
                       {"reason", verdict.reason},
                       {"origin", describe(test.origin)}});
    if (!arguments.json()) {
      print(passed ? coloured("ok  ", Colour::green) : coloured("FAIL", Colour::red));
      print_line(printable(fmt::format(
          "  {}  {} writes {}: {}", short_path(describe(test.origin), project.top, project.home), test.agent,
          test.write, passed ? expected : fmt::format("expected {}. {}", expected, verdict.reason))));
    }
  }
  if (arguments.json()) {
    print_json({{"passed", results.size() - failed}, {"failed", failed}, {"tests", results}});
  } else {
    print_line(results.empty() ? "The policy is valid. It has no `tests`."
                               : fmt::format("{} passed, {} failed", results.size() - failed, failed));
  }
  return failed == 0 ? k_exit_ok : k_exit_error;
}

int run_template(const Arguments& arguments) {
  const std::string_view text = embedded_file("policy.yaml");
  arguments.json() ? print_json({{"content", text}}) : print(text);
  return k_exit_ok;
}

}  // namespace

Commands policy_commands() {
  return {
      {"policy", "Show, test and try out the policy"},
      {"policy show", "Print each setting in force and where it comes from", {policy_option()}, run_show},
      {"policy test", "Check the policy, and run its `tests`", {policy_option()}, run_tests},
      {"policy replay",
       "List the logged verdicts that another policy would change",
       {policy_option(true)},
       run_policy_replay},
      {"policy allow-tool",
       "Let planning agents call a tool that only reads, on every host",
       {{.name = "NAME", .help = "The tool, or a pattern such as 'docs_*'", .required = true}},
       run_allow_tool},
      {"policy template", "Print a commented policy with every default, to start from", {}, run_template}};
}

}  // namespace planguard
