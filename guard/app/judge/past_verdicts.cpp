#include "guard/app/judge/past_verdicts.hpp"

#include <algorithm>
#include <limits>

#include "guard/app/judge/dry_run.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "policy/rules/tool_rules.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

/// A command's text is never logged, and these rules say nothing of the policy.
bool can_replay(const LoggedVerdict& logged) {
  return logged.kind != "shell" &&
         !is_one_of(logged.rule, {"bad-path", "bad-patch", "remote", "store-unusable", "invalid-policy",
                                  "gate", "outside-plan", "needs-person"});
}

/// Puts the caller of a logged verdict, as it was then, into the visit.
void impersonate(Visit& visit, const LoggedVerdict& logged) {
  if (visit.session.id != logged.session) {
    visit.session = find_session(*visit.store, logged.session).value_or(Session{.id = logged.session});
    visit.ancestors = ancestors_of(*visit.store, visit.session);
  }
  // The gate and the scope of today say nothing of the time of the call.
  visit.held = false;
  visit.limits = {};
  act_as(visit, logged.agent, logged.under_planner);
}

Verdict judge_again(Visit& visit, const LoggedVerdict& logged) {
  impersonate(visit, logged);
  Verdict verdict{true, Rule::unrestricted, "Only a planning agent's tools are restrained."};
  if (logged.kind == "tool") {
    return visit.limited ? judge_planners_tool(visit.project->policy, visit.writer(), logged.tool) : verdict;
  }
  const WriteJudge judge(visit, visit.session.host);
  for (auto path = logged.paths.begin(); path != logged.paths.end() && verdict.allowed; ++path) {
    verdict = judge.judge_path(*path, "/", Tilde::literal).verdict;
  }
  return verdict;
}

}  // namespace

std::vector<LoggedVerdict> latest_verdicts(const VerdictFilter& filter, size_t most) {
  std::vector<LoggedVerdict> verdicts;
  visit_verdicts(filter, [&](LoggedVerdict&& verdict) {
    verdicts.push_back(std::move(verdict));
    return verdicts.size() < most;
  });
  std::reverse(verdicts.begin(), verdicts.end());
  return verdicts;
}

LogExtract read_log(const LogQuery& query) {
  LogExtract extract{find_project_root(query.cwd), query.all_projects || !query.session.empty()};
  VerdictFilter filter{.session = query.session, .denied_only = query.denied_only};
  if (!extract.everywhere) {
    try {
      Database store = open_store(StoreAccess::read);
      filter.roots = verdict_roots(store, extract.root);
    } catch (const Error& error) {
      // The log is most needed when the store is broken, and is kept apart from it.
      filter.root = extract.root;
      extract.store_problem = error.what();
    }
  }
  extract.verdicts = latest_verdicts(filter, query.limit.value_or(std::numeric_limits<int64_t>::max()));
  return extract;
}

Replay replay_log(const std::string& cwd, const std::optional<std::string>& candidate) {
  Visit visit = preview_visit({.cwd = cwd}, candidate);
  if (!visit.store) {
    throw Error(ErrorCode::storage, visit.store_problem);
  }
  Replay replay{visit.project->root};
  visit_verdicts({.root = replay.root}, [&](LoggedVerdict&& logged) {
    ++(can_replay(logged) ? replay.replayed : replay.skipped);
    if (const auto now = can_replay(logged) ? std::optional(judge_again(visit, logged)) : std::nullopt;
        now && now->allowed != logged.allowed) {
      logged.allowed = now->allowed;
      logged.rule = name_of(now->rule);
      logged.reason = now->reason;
      replay.changed.push_back(std::move(logged));
    }
    return true;
  });
  std::reverse(replay.changed.begin(), replay.changed.end());
  return replay;
}

}  // namespace planguard
