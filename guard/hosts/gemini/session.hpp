#pragma once

#include "guard/hosts/recall.hpp"
#include "guard/hosts/request.hpp"
#include "watch/json/json.hpp"

// Gemini tells hooks neither its mode nor of a compaction, so both are worked out here.
namespace planguard {

/// Sets the caller's agent: the stated one from each start of the host, until its enter or exit tool
/// succeeds.
void follow_gemini_mode(const Json& payload, Recall& recall, HookMemory& memory, Caller& caller);

bool in_gemini_plan_mode(const Caller& caller, Recall& recall);

/// Headless, the exit tool approves by itself. Only where a dialog was announced first has a person said yes,
/// and then only to the text that the plan had at that moment.
void follow_gemini_dialog(const Json& payload, Recall& recall, HookRequest& request);

/// True once for each summary that has replaced the history.
bool gemini_has_compacted(const Json& payload, HookMemory& memory);

/// Just after a session is resumed, the host deletes the plans in its own folder. Returns such a plan once it
/// is gone, else nothing.
std::string plan_lost_at_resumption(const Json& payload, Recall& recall, HookMemory& memory,
                                    const std::string& session);

}  // namespace planguard
