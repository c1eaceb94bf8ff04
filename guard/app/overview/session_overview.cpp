#include "guard/app/overview/session_overview.hpp"

#include <array>

#include "guard/app/plans/reading.hpp"
#include "guard/app/plans/wording.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/plans/handoff.hpp"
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
    {Awaited::review, "has a plan ready for your review", "{0} approve [NOTE], or {0} reject TEXT"},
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

}  // namespace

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

std::string_view awaited_in_words(const Limits& limits) {
  return words_for(limits).state;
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
  std::string text = awaited == Awaited::nothing ? fmt::format("This session is {}.", mode_of(limits))
                                                 : fmt::format("This session {}.", awaited_in_words(limits));
  if (plan.version == 0) {
    text += "\nIt has no plan yet.";
  } else {
    text += fmt::format("\nPlan {}\n{}", printable(plan_summary(plan)), printable(plan.path));
  }
  if (const int64_t open = open_comment_count(store, plan.id); open > 0) {
    text += fmt::format("\nOpen comments: {}", open);
  }
  const std::string_view command = host_or_neutral(session.host).person_command;
  if (awaited != Awaited::nothing) {
    text += "\nType " + replace_all(words_for(limits).cure, "{0}", command.empty() ? "/planguard" : command) +
            '.';
  }
  return text;
}

}  // namespace planguard
