#include "guard/app/overview/session_overview.hpp"

#include <array>
#include <map>

#include "guard/app/plans/reading.hpp"
#include "guard/app/plans/wording.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/recording.hpp"
#include "watch/store/comments.hpp"

namespace planguard {
namespace {

struct AwaitedWords {
  Awaited awaited;
  std::string_view state;
  /// What to type in a host, whose command is `{0}`.
  std::string_view cure;
};

// In the order of `Obstacle`. The first is for a session that is not held.
constexpr std::array<AwaitedWords, 8> k_awaited{{
    {Awaited::review, "has a plan for you to review", "{0} approve [NOTE], or {0} reject TEXT"},
    {Awaited::plan, "is held until it has a plan to build", "{0} use NAME, or {0} release to go without"},
    {Awaited::plan, "is held because its plan's file is gone", "{0} use NAME, or {0} release to go without"},
    {Awaited::plan, "is held because its plan is finished",
     "{0} use NAME, or {0} release to go without; or start a new plan in Plan mode"},
    {Awaited::changes, "is held while its plan is revised, as you asked",
     "{0} approve [NOTE], or {0} release to go without"},
    {Awaited::readiness, "is held until its plan is ready or approved",
     "{0} approve [NOTE], or {0} release to go without"},
    {Awaited::approval, "is held until you approve its plan",
     "{0} approve [NOTE], {0} reject TEXT, or {0} release to go without"},
    {Awaited::approval, "is held until you give it the plan that it took by itself",
     "{0} use NAME, or {0} release to go without"},
}};

const AwaitedWords& words_for(const Limits& limits) {
  return k_awaited.at(limits.held ? static_cast<size_t>(limits.obstacle) : 0);
}

Workplace workplace_at(const std::string& folder) {
  if (!is_directory(folder)) {
    return {.top = folder, .removed = true};
  }
  const std::optional<Worktree> worktree = worktree_of(folder);
  return worktree ? Workplace{worktree->top, branch_of(*worktree), true} : Workplace{folder};
}

}  // namespace

std::vector<SessionOverview> describe_sessions(Database& store, std::vector<Session> sessions,
                                               std::vector<std::string>& warnings) {
  std::vector<SessionOverview> described;
  std::map<std::string, Workplace> places;
  std::map<std::string, GateRules> rules_by_root;
  for (Session& session : sessions) {
    const std::string& folder = session.worktree.empty() ? session.root : session.worktree;
    const auto [place, is_new] = places.try_emplace(folder, Workplace{folder});
    const std::vector<Session> ancestors = ancestors_of(store, session);
    const Session& top = ancestors.empty() ? session : ancestors.back();
    const auto [rules, is_new_root] = rules_by_root.try_emplace(top.root);
    if (is_new_root) {
      rules->second = gate_rules_of(store, top);
    }
    Plan plan;
    try {
      place->second = is_new ? workplace_at(folder) : place->second;
      plan = top.plan_path.empty() ? Plan() : record_plan(store, top.plan_path).plan;
    } catch (const Error& error) {
      warnings.emplace_back(error.what());
    }
    if (!session.parent.empty() && place->second.removed) {
      continue;
    }
    SessionOverview entry{.place = place->second, .limits = limits_of(store, top, plan, rules->second)};
    if (session.parent.empty()) {
      entry.plan = plan.present ? std::optional(plan) : std::nullopt;
      entry.awaited = awaited_from_person(store, entry.limits, plan, rules->second);
    }
    entry.session = std::move(session);
    described.push_back(std::move(entry));
  }
  return described;
}

Awaited awaited_from_person(Database& store, const Limits& limits, const Plan& plan, GateRules rules) {
  const bool is_before_handoff = limits.stage == Stage::planning || limits.stage == Stage::waiting;
  return limits.held || (is_before_handoff && !limits.released && waits_for_person(store, plan, rules))
             ? words_for(limits).awaited
             : Awaited::nothing;
}

std::string_view name_of(Awaited awaited) {
  constexpr std::array<std::string_view, 6> k_names{"", "review", "plan", "readiness", "approval", "changes"};
  return k_names.at(static_cast<size_t>(awaited));
}

std::string awaited_in_words(const Limits& limits) {
  const bool awaits_team =
      limits.held && limits.obstacle == Obstacle::unapproved && !limits.team.awaited.empty();
  return awaits_team ? "is held, because its plan awaits " + limits.team.awaited
                     : std::string(words_for(limits).state);
}

std::string cure_in_words(const Session& session, const Limits& limits) {
  const std::string_view command = host_or_neutral(session.host).person_command;
  const bool needs_others = limits.team.needs_others && (limits.obstacle == Obstacle::unapproved ||
                                                         limits.obstacle == Obstacle::rejected);
  return replace_all(needs_others ? "{0} release to go without, or pull once your team has approved"
                                  : words_for(limits).cure,
                     "{0}", command.empty() ? "/planguard" : command);
}

std::string_view mode_of(const Limits& limits) {
  return limits.stage == Stage::planning ? "planning" : "building";
}

std::string session_status_text(Database& store, const std::string& session_id) {
  const PlanTarget target = plan_of_session(store, session_id);
  // Before the session is read, since recording the plan may hand it over.
  const Plan plan = plan_at(store, target);
  const Session session = require_session(store, session_id);
  const GateRules rules = GateRules::of(target.project.policy);
  const Limits limits = limits_of(store, session, plan, rules);
  const Awaited awaited = awaited_from_person(store, limits, plan, rules);
  std::string text = awaited == Awaited::nothing
                         ? fmt::format("This session is {}.", mode_of(limits))
                         : printable(fmt::format("This session {}.", awaited_in_words(limits)));
  if (plan.version == 0) {
    text += "\nIt has no plan yet.";
  } else {
    text += fmt::format("\nPlan {}\n{}", printable(plan_summary(plan)), printable(plan.path));
  }
  for (const std::string& line : team_news(plan, target.project.policy)) {
    text += '\n' + printable(line);
  }
  if (const int64_t open = open_comment_count(store, plan.id); open > 0) {
    text += fmt::format("\nOpen comments: {}", open);
  }
  if (awaited != Awaited::nothing) {
    text += fmt::format("\nType {}.", cure_in_words(session, limits));
  }
  return text;
}

}  // namespace planguard
