#pragma once

#include "guard/app/sessions/visit.hpp"

namespace planguard {

/// The stored session, or a new one, with what the caller says of itself.
Session session_after(const std::optional<Session>& stored, const Caller& caller);

/// Gives the visit's session its plan file, saves whatever changed, and does what a fork or a switch calls
/// for.
void record_session(Visit& visit, const Caller& caller, const std::optional<Session>& stored);

}  // namespace planguard
