#pragma once

#include "guard/hosts/recall.hpp"
#include "guard/hosts/request.hpp"
#include "watch/json/json.hpp"

// Claude Code names each session's plan itself, and says so in the transcript once plan mode has begun.
namespace planguard {

/// Sets the `host_plan_file` of a main thread or, where the transcript names the plan of the session that
/// this one was forked from, its `forked_from`.
void learn_claude_plan(const Json& payload, Recall& recall, HookMemory& memory, Caller& caller);

/// Accepting a plan with "clear context" starts a new session to carry it out. Tells the caller which plan,
/// once.
void learn_continued_plan(const Json& payload, Recall& recall, HookRequest& request);

/// Whether the session has started a subagent under this name.
bool has_named_subagent(const Json& payload, const std::string& name);

}  // namespace planguard
