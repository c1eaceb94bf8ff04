#pragma once

#include "guard/hosts/request.hpp"
#include "guard/hosts/shared/command_hook_notes.hpp"
#include "watch/json/json.hpp"

// Gemini tells hooks neither its mode nor of a compaction, so both are worked out here.
namespace planguard {

/// Sets the caller's agent: the stated one from each start of the host, until its enter or exit tool
/// succeeds.
void follow_gemini_mode(const Json& payload, SessionNotes& notes, Caller& caller);

bool in_gemini_plan_mode(const Caller& caller, SessionNotes& notes);

/// True once for each summary that has replaced the history.
bool gemini_has_compacted(const Json& payload, SessionNotes& notes);

/// Just after a session is resumed, the host deletes the plans in its own folder. Puts the last revision
/// back.
void keep_gemini_plan(const Json& payload, SessionNotes& notes);

}  // namespace planguard
