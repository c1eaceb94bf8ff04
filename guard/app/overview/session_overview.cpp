#include "guard/app/overview/session_overview.hpp"

#include <array>

#include "guard/app/plans/reading.hpp"
#include "guard/app/plans/wording.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/store/comments.hpp"

namespace planguard {
namespace {

struct AwaitedWords {
  std::string_view name;
  std::string_view state;
  /// What to type in a host, whose command is `{0}`.
  std::string_view cure;
};

// In the order of `Awaited`.
constexpr std::array<AwaitedWords, 6> k_awaited{{
    {},
    {"review", "has a plan ready for your review", "{0} approve [NOTE], or {0} reject TEXT"},
    {"plan", "is held until it has a plan to build", "{0} use NAME, or {0} release to go without"},
    {"readiness", "is held until its plan is ready or approved",
     "{0} approve [NOTE], or {0} release to go without"},
    {"approval", "is held until you approve its plan",
     "{0} approve [NOTE], {0} reject TEXT, or {0} release to go without"},
    {"changes", "is held while its plan is revised, as you asked",
     "{0} approve [NOTE], or {0} release to go without"},
}};

const AwaitedWords& words_for(Awaited awaited) {
  return k_awaited.at(static_cast<size_t>(awaited));
}

}  // namespace

Awaited awaited_from_person(const Session& session, const std::optional<Plan>& plan, const Policy& policy) {
  const bool is_ready = plan && plan->status == PlanStatus::ready;
  if (!is_held(session)) {
    const bool is_before_handoff = session.phase == Phase::planning || session.phase == Phase::switched;
    return is_ready && is_before_handoff ? Awaited::review : Awaited::nothing;
  }
  if (!plan || !plan->is_open()) {
    return Awaited::plan;
  }
  if (plan->is_rejected()) {
    return Awaited::changes;
  }
  return policy.handoff_require == HandoffRequirement::ready && !is_ready ? Awaited::readiness
                                                                          : Awaited::approval;
}

std::string_view name_of(Awaited awaited) {
  return words_for(awaited).name;
}

std::string_view awaited_in_words(Awaited awaited) {
  return words_for(awaited).state;
}

std::string_view mode_of(const Session& session) {
  return session.phase == Phase::planning ? "planning" : "building";
}

std::string session_status_text(Database& store, const std::string& session_id) {
  const PlanTarget target = plan_of_session(store, session_id);
  // Before the session is read, since recording the plan may hand it over.
  const Plan plan = plan_at(store, target);
  const Session session = require_session(store, session_id);
  const Awaited awaited =
      awaited_from_person(session, plan.present ? std::optional(plan) : std::nullopt, target.project.policy);
  std::string text = awaited == Awaited::nothing ? fmt::format("This session is {}.", mode_of(session))
                                                 : fmt::format("This session {}.", awaited_in_words(awaited));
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
    text += "\nType " +
            replace_all(words_for(awaited).cure, "{0}", command.empty() ? "/planguard" : command) + '.';
  }
  return text;
}

}  // namespace planguard
