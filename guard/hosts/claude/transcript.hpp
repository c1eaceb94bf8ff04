#pragma once

#include "guard/hosts/request.hpp"
#include "guard/hosts/shared/command_hook_notes.hpp"
#include "watch/json/json.hpp"

// Claude Code names each session's plan itself, and says so in the transcript once plan mode has begun.
namespace planguard {

/// Sets the `host_plan_file` of a main thread or, where the transcript names the plan of the session that
/// this one was forked from, its `forked_from`.
void learn_claude_plan(const Json& payload, SessionNotes& notes, Caller& caller);

/// Whether the session is in plan mode and its plan's name is still to come from the host.
bool awaits_claude_plan(SessionNotes& notes);

/// Accepting a plan with "clear context" starts a new session to carry it out. Tells the caller which plan,
/// once.
void learn_continued_plan(const Json& payload, SessionNotes& notes, Caller& caller);

}  // namespace planguard
