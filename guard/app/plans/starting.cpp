#include "guard/app/plans/starting.hpp"

#include <algorithm>
#include <array>

#include "guard/app/sessions/idle_sessions.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "guard/hosts/wiring/installer.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/plans/session_plans.hpp"

namespace planguard {
namespace {

using StartState = TurnStart::State;

/// One that waits, and of those one that did not merely hear of the plan in a prompt. Else the latest.
std::optional<Session> session_to_start(Database& store, const Plan& plan) {
  const std::vector<Session> sessions = sessions_with_plan(store, plan.path);
  const auto best = std::ranges::max_element(sessions, {}, [](const Session& session) {
    const bool waits = is_awaiting_turn(session.id);
    return std::pair(waits, waits && session.plan_source != PlanSource::agent);
  });
  return best == sessions.end() ? std::nullopt : std::optional(*best);
}

/// As in: in Gemini CLI, leave Plan mode and type "Build the plan".
std::string what_to_type(const Session& session, bool approves) {
  const Host& host = host_or_neutral(session.host);
  return fmt::format("in {}, {}type \"{} the plan\"",
                     host.installer != nullptr ? host.installer().identity().title : "its session",
                     approves && session.planning ? "leave Plan mode and " : "",
                     approves ? "Build" : "Revise");
}

TurnStart start_in_words(StartState state, const Session& session, bool approves) {
  const std::string typed = what_to_type(session, approves);
  return {state, session.id,
          state == StartState::started
              ? fmt::format("The agent starts {} the plan.", approves ? "to build" : "to revise")
          : state == StartState::queued
              ? fmt::format("The agent is not waiting just now. If it is at work, it goes on when its turn "
                            "ends. Otherwise, {}.",
                            typed)
              : fmt::format("To have the agent go on: {}.", typed)};
}

TurnStart foreseen_start(const std::optional<Session>& session, const Plan& plan, bool approves) {
  if (!session) {
    return {.message =
                fmt::format("No session has this plan. In your agent, type /planguard use {}, and tell "
                            "it to {} the plan.",
                            shell_quoted(plan.name()), approves ? "build" : "revise")};
  }
  const Waking& waking = host_or_neutral(session->host).waking;
  const StartState state = approves && session->planning && !waking.leaves_plan ? StartState::manual
                           : is_awaiting_turn(session->id)                      ? StartState::started
                           : waking.is_wired                                    ? StartState::queued
                                                                                : StartState::manual;
  return start_in_words(state, *session, approves);
}

}  // namespace

std::string_view name_of(TurnStart::State state) {
  constexpr std::array<std::string_view, 3> k_names{"started", "queued", "manual"};
  return k_names.at(static_cast<size_t>(state));
}

TurnStart preview_start(Database& store, const Plan& plan, bool approves) {
  return foreseen_start(session_to_start(store, plan), plan, approves);
}

TurnStart start_turn(Database& store, const Actor& actor, const Plan& plan) {
  require_person(actor, "start a turn");
  const bool approves = plan.status == PlanStatus::approved;
  if (!approves && !plan.is_rejected()) {
    return {.message = "No turn starts, since the plan is not approved yet."};
  }
  const std::optional<Session> session = session_to_start(store, plan);
  TurnStart start = foreseen_start(session, plan, approves);
  if (!session || start.state == StartState::manual) {
    return start;
  }
  try {
    start = start_in_words(wish_for_turn(store, session->id, plan) ? StartState::started : StartState::queued,
                           *session, approves);
    if (sessions_with_plan(store, plan.path).size() > 1 && !session->first_prompt.empty()) {
      constexpr size_t k_longest_prompt = 60;
      start.message +=
          fmt::format(" Its session began with \"{}\".", shorten(session->first_prompt, k_longest_prompt));
    }
    return start;
  } catch (const Error& error) {
    start = start_in_words(StartState::manual, *session, approves);
    start.message = fmt::format("No turn could be started: {}. {}", error.what(), start.message);
    return start;
  }
}

}  // namespace planguard
