#pragma once

#include <string>
#include <string_view>

#include "policy/session/limits.hpp"
#include "watch/store/plans.hpp"
#include "watch/store/sessions.hpp"

// What a top-level session waits for, in words.
namespace planguard {

/// What a person types, in the session's host or at a terminal, for a verb such as "approve". In backquotes.
std::string command_for(const Session& session, std::string_view verb);

/// For the model, in a sentence or two. Not yet escaped.
std::string awaited_by(const Session& session, const Limits& limits, GateRules rules);

/// The one line for the person while something waits for them, or empty.
std::string notice_for(const Session& session, const Limits& limits, const Plan& plan, GateRules rules);

}  // namespace planguard
