#pragma once

#include <optional>
#include <string>

#include "guard/hosts/request.hpp"
#include "watch/store/plans.hpp"
#include "watch/store/sessions.hpp"

// One turn for one verdict. A person's wish is noted in the session. When a turn ends, the host leaves a
// process waiting, which takes the wish under the write lock and has the host start the turn.
namespace planguard {

/// Records that a session's turn has ended. Never fails, since no verdict depends on it.
void note_idle(const std::string& session) noexcept;

/// Whether a process waits for this session.
bool is_awaiting_turn(const std::string& session);

/// For the latest verdict on `plan`. It lapses at the session's next prompt. Returns whether a waiting
/// process has heard of it.
bool wish_for_turn(Database& store, const std::string& session, const Plan& plan);

/// Blocks until the session is to go on. Nothing if it has no open plan, gets a prompt or loses its host.
std::optional<StartedTurn> await_turn(const IdleSession& idle);
/// The session is no longer idle.
void stop_awaiting_turn(const std::string& session);

/// True, once, if the host's plan dialog was answered for a person who had approved the plan elsewhere.
bool take_dialog_answer(Database& store, Session& session);

}  // namespace planguard
