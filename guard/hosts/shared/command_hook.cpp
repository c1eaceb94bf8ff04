#include "guard/hosts/shared/command_hook.hpp"

#include "guard/front/mcp/tools.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

/// With text on standard error, this blocks on all three hosts.
constexpr int k_blocking_status = 2;

bool is_pre_tool_event(std::string_view event) {
  return is_one_of(event, {"PreToolUse", "BeforeTool"});
}

}  // namespace

Caller command_hook_caller(std::string_view host, const Json& payload) {
  Caller caller;
  caller.host = host;
  caller.session = text_member(payload, "session_id");
  if (caller.session.empty() || text_member(payload, "hook_event_name").empty()) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("the hook's input lacks \"session_id\" or \"hook_event_name\". Check that --host "
                            "{} names the host that runs the hook",
                            host));
  }
  const std::string& cwd = text_member(payload, "cwd");
  caller.cwd = cwd.starts_with('/') ? cwd : join_path(working_directory(), cwd);
  caller.prompt = text_member(payload, "prompt");

  if (const std::string& subagent = text_member(payload, "agent_id"); !subagent.empty()) {
    caller.parent = caller.session;
    caller.session = fmt::format("{}/{}", caller.parent, subagent);
    const std::string& type = text_member(payload, "agent_type");
    caller.agent = type.empty() ? "subagent" : type;
  }
  return caller;
}

std::string_view own_tool_name(std::string_view tool, std::string_view prefix) {
  return tool.starts_with(prefix) && is_own_tool(tool.substr(prefix.size())) ? tool.substr(prefix.size())
                                                                             : "";
}

void announce_if_own_tool(const Caller& caller, const Json& payload, std::string_view prefix) {
  if (const std::string_view name = own_tool_name(text_member(payload, "tool_name"), prefix); !name.empty()) {
    announce_tool_call(caller, name, member(payload, "tool_input"), text_member(payload, "tool_use_id"));
  }
}

HookReply json_reply(const Json& document) {
  HookReply reply;
  reply.out = json_text(document) + '\n';
  return reply;
}

HookReply event_reply(std::string_view event, const Json& fields) {
  Json output = {{"hookEventName", event}};
  output.update(fields);
  return json_reply({{"hookSpecificOutput", std::move(output)}});
}

HookReply context_reply(std::string_view event, const std::string& text) {
  return text.empty() ? HookReply{} : event_reply(event, {{"additionalContext", text}});
}

HookReply deny_tool_use(const std::string& reason) {
  return event_reply("PreToolUse", {{"permissionDecision", "deny"}, {"permissionDecisionReason", reason}});
}

HookReply open_for_planning(const ToolAnswer& answer) {
  if (!answer.planning || !answer.verdict.allowed) {
    return {};
  }
  return event_reply("PermissionRequest", {{"decision", {{"behavior", "allow"}}}});
}

HookReply pass_other_event(const Json& payload) {
  if (const std::string& event = text_member(payload, "hook_event_name"); is_pre_tool_event(event)) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("{} is not an event of the host that --host names. Run planguard init again", event));
  }
  return {};
}

HookReply refuse_event(const Json& payload, const std::string& reason, std::string_view tool_event,
                       HookReply (*deny)(const std::string&)) {
  const std::string& event = text_member(payload, "hook_event_name");
  if (event == tool_event) {
    return deny(reason);
  }
  if (event.empty() || is_pre_tool_event(event)) {
    return {.out = "", .err = reason + '\n', .status = k_blocking_status};
  }
  return json_reply({{"systemMessage", reason}});
}

}  // namespace planguard
