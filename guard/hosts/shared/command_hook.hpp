#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "guard/hosts/host.hpp"

// What Claude Code, Codex and Gemini share: each runs a command for every event, with much the same payload.
namespace planguard {

constexpr std::string_view k_plan_agent = "plan";
constexpr std::string_view k_build_agent = "build";

/// Everything but what is asked and the mode of a main thread, which each host shows in its own way.
HookRequest command_hook_request(const Host& host, const Json& payload);

/// For a host that has an event for each prompt, and gives it no id.
std::string new_turn();

/// The payload's tool, as the host's table has it.
ToolCall command_hook_call(const Host& host, const Json& payload);
ToolCall call_from_table(const Host& host, const std::string& name, const Json& input);

/// Whether `path` is a Markdown file in `projects_folder`/PROJECT/memory, and no link to anywhere else.
bool is_memory_note(const std::string& path, const std::string& projects_folder);

/// `opening` at the start of a new session, else `context`: for a host whose plans are named after the first
/// prompt.
HookRequest::Ask context_or_opening(const HookRequest& request);

/// Throws for a pre-tool event that an adapter has no use for, since that is another host's.
void reject_foreign_event(const Json& payload);

HookReply json_reply(const Json& document);
/// {"hookSpecificOutput": {"hookEventName": event, ...fields}}
HookReply event_reply(std::string_view event, const Json& fields);
/// The context for the model and the notice for the person. Silent if there is neither.
HookReply context_reply(const Json& payload, const HookAnswer& answer);

/// In the format of Claude Code and Codex.
HookReply deny_tool_use(const std::string& reason);
/// Answers the permission prompt of those hosts if a planning agent may do this, and else leaves it to the
/// user.
HookReply open_for_planning(const HookAnswer& answer);
/// Keeps a person's command from the model, and shows them its answer.
HookReply block_prompt(const HookAnswer& answer);

/// An adapter's `refuse`. `deny` answers `tool_event`; other events go on, with a message for the user.
HookReply refuse_event(const Json& payload, const std::string& reason, std::string_view tool_event,
                       HookReply (*deny)(const std::string&));

/// For a host whose hooks see no slash command of ours, so that a person types "planguard approve". A line
/// that goes on like a sentence, as in "planguard review is slow", is meant for the model.
std::optional<std::string> typed_line(std::string_view prompt);

}  // namespace planguard
