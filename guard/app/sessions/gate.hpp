#pragma once

#include <string>
#include <string_view>

#include "watch/plans/plans.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {

/// What a person types, in the session's host or at a terminal, to approve its plan or to release it. In
/// backquotes.
std::string approval_command(const Session& session);
std::string release_command(const Session& session);

/// What a top-level session waits for and how the person gives it, in a sentence or two. Not yet escaped.
std::string awaited_by(const Session& session, const Policy& policy);

/// The one line for the person while something waits for them, or empty.
std::string notice_for(const Session& session, const Plan& plan, const Policy& policy);

/// Lifts the gate, and the `write_scope`, from a session or from a subagent's topmost ancestor, until its
/// next return to Plan. The caller has made sure that a person asks.
Session release_session(Database& store, const std::string& id);

}  // namespace planguard
