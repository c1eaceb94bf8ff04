#include "guard/hosts/opencode/adapter.hpp"

#include <array>

#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/reminder.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

using Ask = HookRequest::Ask;
using Kind = ToolCall::Kind;

// `execute` is code mode: its script has no file access, and each tool that it calls comes here too.
constexpr auto k_tools = std::to_array<ToolGroup>({
    {Kind::write, "write edit multiedit", "path"},
    {Kind::patch, "patch apply_patch", "patchText"},
    {Kind::shell, "shell bash", "command"},
    {Kind::delegate, "subagent task"},
    {Kind::harmless,
     "read glob grep list lsp codesearch question skill webfetch websearch todowrite todoread invalid "
     "plan_enter plan_exit execute list_mcp_resources list_mcp_resource_templates read_mcp_resource "
     "opencode_list_mcp_resources opencode_read_mcp_resource opencode_worktree_list opencode_models "
     "opencode_session_rename opencode_schedule_list opencode_artifact_read"},
    {Kind::other, "opencode_session_move opencode_worktree_create opencode_worktree_remove"},
});

Error bad_field(std::string_view name, std::string_view wanted) {
  return {ErrorCode::invalid_argument, fmt::format("the hook's input needs \"{}\" to be {}", name, wanted)};
}

/// Empty if absent or null. Any other type is an error: reading it as absent could free a planning agent.
const std::string& name_in(const Json& object, std::string_view key) {
  constexpr size_t k_longest_name = 4096;
  const Json& value = member(object, key);
  const std::string& text = text_member(object, key);
  if ((!value.is_null() && !value.is_string()) || text.size() > k_longest_name ||
      text.find('\0') != std::string::npos) {
    throw bad_field(key, fmt::format("a string of at most {} bytes, without NUL", k_longest_name));
  }
  return text;
}

std::optional<std::string> agent_in(const Json& object, std::string_view key) {
  const std::string& name = name_in(object, key);
  return trim(name).empty() ? std::nullopt : std::optional(name);
}

std::string cwd_in(const Json& payload) {
  const std::string& cwd = name_in(payload, "cwd");
  return cwd.starts_with('/') ? cwd : join_path(working_directory(), cwd);
}

Caller caller_in(std::string_view host, const Json& payload) {
  constexpr int64_t k_year_10000 = 253402300800000;
  const Json& session = member(payload, "session");
  Caller caller{
      .host = std::string(host),
      .session = name_in(session, "id"),
      .parent = name_in(session, "parent"),
      .forked_from = name_in(session, "forked_from"),
      .slug = text_member(session, "slug"),
      .prompt = text_member(payload, "prompt"),
      .turn = member(payload, "turn").is_number() ? json_text(payload["turn"]) : name_in(payload, "turn"),
      .agent = agent_in(payload, "agent"),
      .parent_agent = agent_in(session, "parent_agent"),
      .cwd = cwd_in(payload)};
  if (caller.session.empty()) {
    throw bad_field("session", "an object with an \"id\"");
  }
  if (const Json& created = member(session, "created");
      created.is_number() && created.integer() >= 0 && created.integer() < k_year_10000) {
    caller.created = created.integer();
  }
  if (!caller.agent) {
    caller.agent = stated_agent();
  }
  return caller;
}

std::vector<PatchDialect> dialects_of(const Host& host) {
  if (host.name.empty()) {
    return {PatchDialect::opencode_v2, PatchDialect::opencode_v1, PatchDialect::codex};
  }
  return {&host == &k_opencode_host ? PatchDialect::opencode_v2 : PatchDialect::opencode_v1};
}

ToolCall tool_call(const Host& host, const Json& payload) {
  const bool is_v1 = &host == &k_opencode_v1_host;
  ToolCall call{.name = name_in(payload, "tool"), .tilde = is_v1 ? Tilde::literal : Tilde::home};
  if (call.name.empty()) {
    throw bad_field("tool", "the tool's name");
  }
  // Capitals cannot hide a tool that changes things, nor make a third party's tool pass for the host's.
  const std::string name = lowercase(call.name);
  const ToolGroup group = group_of(host.tools, name);
  call.kind = group.field.empty() && name != call.name ? Kind::other : group.kind;
  const Json& input = member(payload, "input");
  call.input = &input;
  if (call.kind == Kind::write) {
    call.path = text_member(input, is_v1 ? "filePath" : group.field);
  } else {
    call.text = text_member(input, group.field);
  }
  if (call.kind == Kind::patch) {
    call.dialects = dialects_of(host);
  }
  if (call.name.starts_with(host.own_tool_prefix)) {
    call.own_name = call.name.substr(host.own_tool_prefix.size());
  }
  call.can_confine = member(payload, "can_confine") == true;
  return call;
}

HookRequest translate(const Host& host, const Json& payload, Recall& /*recall*/) {
  const std::string& event = name_in(payload, "event");
  if (event == "tools" || event == "access") {
    return {.ask = event == "tools" ? Ask::own_tools : Ask::access, .caller = {.cwd = cwd_in(payload)}};
  }
  HookRequest request;
  if (event == "tool") {
    request.ask = Ask::tool;
    request.call = tool_call(host, payload);
  } else if (event == "context") {
    request.ask = Ask::context;
    request.start = member(payload, "start") == true ? "stated" : "";
  } else if (event == "compact") {
    request.ask = Ask::compact;
  } else if (event == "idle") {
    request.ask = Ask::turn_end;
  } else if (event == "call") {
    const std::string& tool = name_in(payload, "tool");
    request.ask = Ask::own_tool;
    request.call.own_name =
        tool.substr(tool.starts_with(host.own_tool_prefix) ? host.own_tool_prefix.size() : 0);
  } else if (event == "command") {
    request.ask = Ask::command;
    request.command = text_member(payload, "text");
  } else {
    throw bad_field("event",
                    "tool, context, compact, idle, command, tools, call or access; for another host's "
                    "format, pass --host");
  }
  request.caller = caller_in(host.name, payload);
  return request;
}

HookReply document(const Json& reply) {
  return {json_text(reply) + '\n'};
}

HookReply verdict_reply(const HookAnswer& answer) {
  const Verdict& verdict = answer.verdict;
  // Put together as text: a JSON object here would cost every call a few percent.
  HookReply reply{fmt::format(
      "{{\"decision\":\"{}\",\"reason\":{},\"rule\":\"{}\",\"plan_file\":{},\"confine\":{}{}{}}}\n",
      verdict.allowed ? "allow" : "deny", json_text(verdict.reason), name_of(verdict.rule),
      json_text(text_or_null(answer.plan_file)), verdict.confine, verdict.enforce ? ",\"enforce\":true" : "",
      answer.notice.empty() ? "" : ",\"notice\":" + json_text(answer.notice))};
  if (!verdict.allowed) {
    reply.err = printable(verdict.reason) + '\n';
    reply.status = 2;
  }
  return reply;
}

HookReply neutral_context_reply(const HookAnswer& answer) {
  Json reply = {{"context", answer.context()},
                {"plan_file", text_or_null(answer.plan_file)},
                {"writable", answer.writable},
                {"handoff", answer.handoff}};
  if (!answer.notice.empty()) {
    reply["notice"] = answer.notice;
  }
  return document(reply);
}

HookReply access_reply(const HookAnswer& answer) {
  Json writable = Json::object();
  for (const auto& [agent, patterns] : answer.writable_by_agent) {
    writable[agent] = patterns;
  }
  return document({{"writable", writable}});
}

HookReply render(const Json& /*payload*/, const HookRequest& request, const HookAnswer& answer) {
  switch (request.ask) {
    case Ask::context:
      return neutral_context_reply(answer);
    case Ask::compact:
      return document({{"context", answer.reminder}});
    case Ask::command:
      return document({{"message", answer.notice}});
    case Ask::turn_end:
      return document(answer.notice.empty() ? Json::object() : Json{{"notice", answer.notice}});
    case Ask::access:
      return access_reply(answer);
    default:
      return verdict_reply(answer);
  }
}

HookReply refuse(const Json& payload, const std::string& reason) {
  const std::string& event = text_member(payload, "event");
  if (event == "context" || event == "compact") {
    return neutral_context_reply({.reminder = event == "context" ? problem_reminder(reason) : ""});
  }
  if (event == "idle") {
    return document({{"notice", reason}});
  }
  if (event == "call") {
    return document({{"content", reason}, {"is_error", true}});
  }
  return event == "command" ? document({{"message", reason}})
                            : verdict_reply({.verdict = {false, Rule::error, reason}});
}

std::optional<IdleSession> find_idle(const Host& host, const Json& payload) {
  return IdleSession{caller_in(host.name, payload)};
}

HookReply wake(const Json& /*payload*/, const StartedTurn& turn) {
  return document({{"prompt", started_turn_prompt(turn.builds, "")}, {"leave_plan", turn.leaves_plan}});
}

GuardFiles guard_files() {
  return {.in_any_project = {"/.opencode/plugins/planguard.js"},
          .of_user = {opencode_user_folder() + "/plugins/planguard.js"}};
}

constexpr Host neutral_row(std::string_view name, const Installer& (*installer)(), GuardFiles (*files)()) {
  return {.name = name,
          .translate = translate,
          .render = render,
          .refuse = refuse,
          .installer = installer,
          .guard_files = files,
          .tools = k_tools,
          .own_tool_prefix = "planguard_",
          .person_command = name.empty() ? "" : "/planguard",
          .waking = {find_idle, wake, !name.empty()}};
}

}  // namespace

constinit const Host k_neutral_host = neutral_row("", nullptr, nullptr);
constinit const Host k_opencode_host = neutral_row("opencode", opencode_installer, guard_files);
constinit const Host k_opencode_v1_host = neutral_row("opencode-v1", opencode_v1_installer, nullptr);

}  // namespace planguard
