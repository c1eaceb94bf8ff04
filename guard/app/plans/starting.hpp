#pragma once

#include <string>
#include <string_view>

#include "guard/app/plans/actor.hpp"
#include "watch/store/plans.hpp"

// "Approve and start" and "Request changes and send".
namespace planguard {

struct TurnStart {
  enum class State {
    started,
    /// Its host can start a turn, but the session is at work or closed.
    queued,
    /// The person must tell the agent.
    manual,
  };

  State state = State::manual;
  /// Empty if no session has the plan.
  std::string session;
  /// For the person: what happens, or what to type.
  std::string message;
};

std::string_view name_of(TurnStart::State state);

/// What `start_turn` would do after an approval, or after a reject.
TurnStart preview_start(Database& store, const Plan& plan, bool approves);
/// Starts one turn of the plan's session, for the verdict that has just returned `plan`. That verdict stands
/// whatever happens here, so a failure is told in the message.
TurnStart start_turn(Database& store, const Actor& actor, const Plan& plan);

}  // namespace planguard
