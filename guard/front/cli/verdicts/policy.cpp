#include "guard/app/judge/write_judge.hpp"
#include "guard/front/cli/commands.hpp"
#include "guard/front/cli/output.hpp"
#include "guard/front/cli/verdicts/dry_run.hpp"
#include "guard/front/cli/verdicts/policy_replay.hpp"
#include "guard/hosts/embedded.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/config/settings.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

Json setting_row(std::string_view key, Json value, const Origin& origin) {
  return {{"key", key}, {"value", std::move(value)}, {"origin", describe(origin)}};
}

Json rule_row(const std::string& key, const std::vector<PathRule>& rules, const Origin& origin) {
  Json patterns = Json::array();
  for (const PathRule& rule : rules) {
    patterns.push_back(rule.glob.text());
  }
  return setting_row(key, std::move(patterns), origin);
}

Json setting_rows(const Policy& policy) {
  Json rows = Json::array();
  for (const Setting& setting : settings()) {
    if (setting.value != nullptr) {
      const Json value = std::visit([](const auto& held) { return Json(held); }, setting.value(policy));
      rows.push_back(setting_row(setting.key, value, policy.origin_of(setting.key)));
    }
  }
  for (const AgentRules& rules : policy.agents) {
    if (!rules.deny.empty()) {
      rows.push_back(
          rule_row(fmt::format("agents.{}.deny", rules.agent), rules.deny, rules.deny.front().origin));
    }
    if (rules.allow) {
      rows.push_back(rule_row(fmt::format("agents.{}.allow", rules.agent), *rules.allow, rules.allow_origin));
    }
  }
  return rows;
}

int run_show(const Arguments& arguments) {
  const Project project = load_project(find_project_root(working_directory()), candidate_policy(arguments));
  const Json rows = setting_rows(project.policy);
  if (arguments.json()) {
    print_json({{"project", project.root}, {"settings", rows}});
    return k_exit_ok;
  }
  std::vector<std::vector<std::string>> table{{"KEY", "FROM", "VALUE"}};
  for (const Json& row : rows) {
    const Json& value = member(row, "value");
    table.push_back({text_member(row, "key"),
                     short_path(text_member(row, "origin"), project.root, project.home),
                     value.is_string() ? text_member(row, "value") : json_text(value)});
  }
  print_table(table);
  return k_exit_ok;
}

int run_tests(const Arguments& arguments) {
  Visit visit = preview_visit({.cwd = working_directory()}, candidate_policy(arguments));
  const Project& project = *visit.project;
  Json results = Json::array();
  size_t failed = 0;
  for (const PolicyTest& test : project.policy.tests) {
    act_as(visit, test.agent);
    const Verdict verdict = WriteJudge(visit, "").judge_path(test.write, project.root, Tilde::home).verdict;
    const bool passed = verdict.allowed == test.expect_allow;
    failed += passed ? 0 : 1;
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
          "  {}  {} writes {}: {}", short_path(describe(test.origin), project.root, project.home), test.agent,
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
      {"policy template", "Print a commented policy with every default, to start from", {}, run_template}};
}

}  // namespace planguard
