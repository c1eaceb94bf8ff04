#include "guard/app/judge/policy_report.hpp"

#include "guard/app/judge/dry_run.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

std::vector<std::string> patterns_of(const std::vector<PathRule>& rules,
                                     const std::vector<PathRule>& exceptions) {
  std::vector<std::string> patterns;
  patterns.reserve(rules.size() + exceptions.size());
  for (const PathRule& rule : rules) {
    patterns.push_back(rule.glob.text());
  }
  for (const PathRule& rule : exceptions) {
    patterns.push_back('!' + rule.glob.text());
  }
  return patterns;
}

}  // namespace

PolicyInForce policy_in_force(const std::string& cwd, const std::optional<std::string>& candidate) {
  PolicyInForce result{load_project(find_project_root(cwd), candidate)};
  const Policy& policy = result.project.policy;
  for (const Setting& setting : settings()) {
    if (setting.value != nullptr) {
      const auto origins = policy.origins.find(setting.key);
      result.settings.push_back({std::string(setting.key), setting.value(policy),
                                 origins == policy.origins.end() ? std::vector<Origin>(1) : origins->second});
    }
  }
  for (const AgentRules& rules : policy.agents) {
    if (const auto& first = rules.deny.empty() ? rules.exceptions : rules.deny; !first.empty()) {
      result.settings.push_back({fmt::format("agents.{}.deny", rules.agent),
                                 patterns_of(rules.deny, rules.exceptions),
                                 {first.front().origin}});
    }
    if (rules.allow) {
      result.settings.push_back(
          {fmt::format("agents.{}.allow", rules.agent), patterns_of(*rules.allow, {}), {rules.allow_origin}});
    }
  }
  return result;
}

PolicyTestRun test_policy(const std::string& cwd, const std::optional<std::string>& candidate) {
  Visit visit = preview_visit({.cwd = cwd}, candidate);
  PolicyTestRun run{*visit.project};
  for (const PolicyTest& test : run.project.policy.tests) {
    act_as(visit, test.agent);
    // The tests are of the path rules, which no session's gate or plan may sway.
    const WriteJudge judge(run.project, {visit.session.agent, visit.limited, visit.session.plan_path}, "");
    const Verdict verdict = judge.judge_path(test.write, test.folder, Tilde::home).verdict;
    run.failed += verdict.allowed == test.expect_allow ? 0 : 1;
    run.outcomes.emplace_back(test, verdict);
  }
  return run;
}

}  // namespace planguard
