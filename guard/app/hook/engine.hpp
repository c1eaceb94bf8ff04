#pragma once

#include <optional>

#include "guard/app/sessions/mcp_tickets.hpp"
#include "guard/app/sessions/visit.hpp"

// What a host can ask. Each records the caller's session and mode, and answers a broken policy or store with
// a denial or a warning, never with an exception.
namespace planguard {

/// `own_call`: it is a call of planguard's MCP server, which must learn who makes it.
HookAnswer answer_tool(const HookRequest& request, Recall& recall, const std::optional<OwnCall>& own_call);

HookAnswer answer_context(const HookRequest& request, Recall& recall);

/// For a new session whose first prompt is still to come: only the briefing. It records no session, so that
/// the prompt can name the plan.
HookAnswer answer_opening(const HookRequest& request, Recall& recall);

/// Saves a checkpoint, has the next context carry a fresh briefing, and gives the text for the summariser.
HookAnswer answer_compact(const HookRequest& request, Recall& recall);

/// For a host that fixes each agent's permissions at its start, before there is any session. Throws.
HookAnswer answer_access(const HookRequest& request);

HookAnswer answer_turn_end(const HookRequest& request);
/// Blocks as `await_turn` does. Throws.
std::optional<StartedTurn> answer_idle(const IdleSession& idle);

/// Throws.
void keep_memory(const HookRequest& request, Recall& recall);

/// The visit in which a person's command runs. Throws unless it has both the store and the policy.
Visit visit_for_command(HookRequest& request, Recall& recall);

}  // namespace planguard
