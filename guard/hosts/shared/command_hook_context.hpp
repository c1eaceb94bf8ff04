#pragma once

#include <string>

#include "guard/app/sessions/engine.hpp"
#include "guard/hosts/hosts.hpp"
#include "guard/hosts/shared/command_hook_notes.hpp"

// What a hook adds to the context of these hosts stays in their history. So each text is delivered once, and
// again only when it has changed or may have been lost.
namespace planguard {

/// True for a resumption and for the return from a compaction too.
bool is_session_start(const Json& payload);

/// The engine's context, for a host whose plans are named after the first prompt.
ContextAnswer context_for(const Json& payload, const Caller& caller);

/// The reply to an event that can carry context: those parts of `context` that the model lacks. Where the
/// hook is wired twice, each part goes out in one of the two replies.
HookReply deliver_context(const Json& payload, ContextAnswer context, SessionNotes& notes);

/// Has the next event deliver everything again. Returns the text for the summariser.
std::string note_compaction(const Caller& caller, SessionNotes& notes);

}  // namespace planguard
