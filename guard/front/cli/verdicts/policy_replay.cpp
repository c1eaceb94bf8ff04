#include "guard/front/cli/verdicts/policy_replay.hpp"

#include <algorithm>

#include "guard/app/judge/write_judge.hpp"
#include "guard/front/cli/output.hpp"
#include "guard/front/cli/verdicts/dry_run.hpp"
#include "guard/front/cli/verdicts/verdict_output.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "policy/rules/tool_rules.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

/// A command's text is never logged, and these rules say nothing of the policy.
bool can_replay(const LoggedVerdict& logged) {
  return logged.kind != "shell" &&
         !is_one_of(logged.rule, {"bad-path", "bad-patch", "remote", "store-unusable", "invalid-policy"});
}

/// Puts the caller of a logged verdict, as it was then, into the visit.
void impersonate(Visit& visit, const LoggedVerdict& logged) {
  if (visit.session.id != logged.session) {
    visit.session = find_session(*visit.store, logged.session).value_or(Session{.id = logged.session});
    visit.ancestors = ancestors_of(*visit.store, visit.session);
  }
  act_as(visit, logged.agent, logged.under_planner);
}

Verdict judge_again(Visit& visit, const LoggedVerdict& logged) {
  impersonate(visit, logged);
  Verdict verdict{true, Rule::unrestricted, "Only a planning agent's tools are restrained."};
  if (logged.kind == "tool") {
    return visit.planning ? judge_planners_tool(visit.project->policy, visit.writer(), logged.tool) : verdict;
  }
  const WriteJudge judge(visit, visit.session.host);
  for (auto path = logged.paths.begin(); path != logged.paths.end() && verdict.allowed; ++path) {
    verdict = judge.judge_path(*path, "/", Tilde::literal).verdict;
  }
  return verdict;
}

}  // namespace

int run_policy_replay(const Arguments& arguments) {
  Visit visit = preview_visit({.cwd = working_directory()}, candidate_policy(arguments));
  if (!visit.store) {
    throw Error(ErrorCode::storage, visit.store_problem);
  }
  std::vector<LoggedVerdict> changed;
  size_t replayed = 0;
  size_t skipped = 0;
  visit_verdicts({.root = visit.project->root}, [&](LoggedVerdict&& logged) {
    ++(can_replay(logged) ? replayed : skipped);
    if (const auto now = can_replay(logged) ? std::optional(judge_again(visit, logged)) : std::nullopt;
        now && now->allowed != logged.allowed) {
      logged.allowed = now->allowed;
      logged.rule = name_of(now->rule);
      logged.reason = now->reason;
      changed.push_back(std::move(logged));
    }
    return true;
  });
  std::reverse(changed.begin(), changed.end());
  if (arguments.json()) {
    Json verdicts = verdicts_json(changed);
    for (Json& verdict : verdicts.elements()) {
      verdict["was"] = verdict["decision"] == "allow" ? "deny" : "allow";
    }
    print_json(
        {{"replayed", replayed}, {"skipped", skipped}, {"changed", changed.size()}, {"verdicts", verdicts}});
    return k_exit_ok;
  }
  for (const LoggedVerdict& verdict : changed) {
    print_verdict(verdict, visit.project->root, fmt::format("{} -> ", verdict.allowed ? "deny " : "allow"));
  }
  print_line(fmt::format(
      "{} of {} logged verdicts would change.{}", changed.size(), replayed,
      skipped == 0
          ? ""
          : fmt::format(" Another {}, on shell commands or failed calls, cannot be replayed.", skipped)));
  return k_exit_ok;
}

}  // namespace planguard
