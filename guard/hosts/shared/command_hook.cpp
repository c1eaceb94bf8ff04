#include "guard/hosts/shared/command_hook.hpp"

#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

/// With text on standard error, this blocks on all three hosts.
constexpr int k_blocking_status = 2;

bool is_pre_tool_event(std::string_view event) {
  return is_one_of(event, {"PreToolUse", "BeforeTool"});
}

}  // namespace

HookRequest command_hook_request(const Host& host, const Json& payload) {
  HookRequest request;
  Caller& caller = request.caller;
  caller.host = host.name;
  caller.session = text_member(payload, "session_id");
  if (caller.session.empty() || text_member(payload, "hook_event_name").empty()) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("the hook's input lacks \"session_id\" or \"hook_event_name\". Check that --host "
                            "{} names the host that runs the hook",
                            host.name));
  }
  const std::string& cwd = text_member(payload, "cwd");
  caller.cwd = cwd.starts_with('/') ? cwd : join_path(working_directory(), cwd);
  caller.prompt = text_member(payload, "prompt");
  if (is_one_of(text_member(payload, "hook_event_name"), {"UserPromptSubmit", "BeforeAgent"})) {
    caller.turn = new_turn();
  }

  if (const std::string& subagent = text_member(payload, "agent_id"); !subagent.empty()) {
    caller.parent = caller.session;
    caller.session = fmt::format("{}/{}", caller.parent, subagent);
    const std::string& type = text_member(payload, "agent_type");
    caller.agent = type.empty() ? "subagent" : type;
  }
  if (text_member(payload, "hook_event_name") == "SessionStart") {
    request.start = "from " + text_member(payload, "source");
  }
  request.after_tool = payload.contains("tool_name");
  return request;
}

ToolCall command_hook_call(const Host& host, const Json& payload) {
  ToolCall call = call_from_table(host, text_member(payload, "tool_name"), member(payload, "tool_input"));
  call.id = text_member(payload, "tool_use_id");
  return call;
}

std::string new_turn() {
  return fmt::format("{}", instant_now().time_since_epoch().count());
}

bool is_memory_note(const std::string& path, const std::string& projects_folder) {
  if (!path.starts_with('/') || !path.ends_with(".md") || !contains(path, "/memory/")) {
    return false;
  }
  const std::string folder = real_path(projects_folder);
  const Destination found = follow_links(path);
  if (found.hard_linked || found.real != real_path(normal_path(path)) || !is_within(found.real, folder)) {
    return false;
  }
  const std::vector<std::string_view> parts = split(path_below(found.real, folder), '/');
  return parts.size() > 2 && parts[1] == "memory" && found.real.ends_with(".md");
}

ToolCall call_from_table(const Host& host, const std::string& name, const Json& input) {
  ToolCall call{.name = name, .input = &input};
  const ToolGroup group = group_of(host.tools, call.name);
  const std::string& subject = text_member(input, group.field);
  call.kind = group.kind;
  if (call.kind == ToolCall::Kind::write) {
    call.path = subject;
  } else {
    call.text = subject;
  }
  if (call.name.starts_with(host.own_tool_prefix)) {
    call.own_name = call.name.substr(host.own_tool_prefix.size());
  }
  return call;
}

HookRequest::Ask context_or_opening(const HookRequest& request) {
  return is_one_of(request.start, {"from startup", "from clear"}) ? HookRequest::Ask::opening
                                                                  : HookRequest::Ask::context;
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

HookReply context_reply(const Json& payload, const HookAnswer& answer) {
  Json reply;
  if (const std::string context = answer.context(); !context.empty()) {
    reply["hookSpecificOutput"] = {{"hookEventName", text_member(payload, "hook_event_name")},
                                   {"additionalContext", context}};
  }
  if (!answer.notice.empty()) {
    reply["systemMessage"] = answer.notice;
  }
  return reply.is_null() ? HookReply{} : json_reply(reply);
}

HookReply block_prompt(const HookAnswer& answer) {
  return json_reply({{"decision", "block"}, {"reason", answer.notice}});
}

HookReply deny_tool_use(const std::string& reason) {
  return event_reply("PreToolUse", {{"permissionDecision", "deny"}, {"permissionDecisionReason", reason}});
}

HookReply open_for_planning(const HookAnswer& answer) {
  if (!answer.planning || !answer.verdict.allowed) {
    return {};
  }
  return event_reply("PermissionRequest", {{"decision", {{"behavior", "allow"}}}});
}

void reject_foreign_event(const Json& payload) {
  if (const std::string& event = text_member(payload, "hook_event_name"); is_pre_tool_event(event)) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("{} is not an event of the host that --host names. Run planguard init again", event));
  }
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

std::optional<std::string> typed_line(std::string_view prompt) {
  const std::vector<std::string_view> words = split(trim(prompt), ' ');
  const size_t most_words = words.size() < 2                                        ? 0
                            : is_one_of(words[1], {"approve", "reject", "worklog"}) ? words.size()
                            : is_one_of(words[1], {"use", "review", "verify"})      ? 3
                            : is_one_of(words[1], {"status", "release"})            ? 2
                                                                                    : 0;
  if (words[0] != "planguard" || words.size() > most_words) {
    return std::nullopt;
  }
  return std::string(trim(prompt).substr(words[0].size()));
}

}  // namespace planguard
