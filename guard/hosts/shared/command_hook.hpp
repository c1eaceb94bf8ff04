#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "guard/app/sessions/engine.hpp"
#include "guard/hosts/hosts.hpp"

// What Claude Code, Codex and Gemini share: each runs a command for every event, with much the same payload.
namespace planguard {

constexpr std::string_view k_plan_agent = "plan";
constexpr std::string_view k_build_agent = "build";

/// Everything but the mode of a main thread, which each host shows in its own way.
Caller command_hook_caller(std::string_view host, const Json& payload);

/// The name in the tool table if `tool` is `prefix` and one of planguard's own tools, else empty.
std::string_view own_tool_name(std::string_view tool, std::string_view prefix);
/// Tells planguard's MCP server who is about to call it, if the payload's tool is one of its own.
void announce_if_own_tool(const Caller& caller, const Json& payload, std::string_view prefix);

HookReply json_reply(const Json& document);
/// {"hookSpecificOutput": {"hookEventName": event, ...fields}}
HookReply event_reply(std::string_view event, const Json& fields);
/// Silent for an empty text.
HookReply context_reply(std::string_view event, const std::string& text);

/// In the format of Claude Code and Codex.
HookReply deny_tool_use(const std::string& reason);
/// Answers the permission prompt of those hosts if a planning agent may do this, and else leaves it to the
/// user.
HookReply open_for_planning(const ToolAnswer& answer);

/// Silent for an event that the adapter has no use for. Throws for a pre-tool event, which is another host's.
HookReply pass_other_event(const Json& payload);

/// An adapter's `refuse`. `deny` answers `tool_event`; other events go on, with a message for the user.
HookReply refuse_event(const Json& payload, const std::string& reason, std::string_view tool_event,
                       HookReply (*deny)(const std::string&));

}  // namespace planguard
