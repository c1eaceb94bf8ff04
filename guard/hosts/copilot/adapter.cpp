#include "guard/hosts/copilot/adapter.hpp"

#include <array>

#include "guard/hosts/copilot/session.hpp"
#include "guard/hosts/copilot/switches.hpp"
#include "guard/hosts/shared/command_hook.hpp"
#include "guard/hosts/shared/confined_command.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

using Ask = HookRequest::Ask;
using Kind = ToolCall::Kind;

constexpr auto k_tools = std::to_array<ToolGroup>({
    {Kind::write, "create edit", "path"},
    {Kind::patch, "apply_patch", "input"},
    {Kind::shell, "bash", "command"},
    {Kind::delegate, "task write_agent"},
    // `sql` works on the session's own list of to-dos.
    {Kind::harmless,
     "view grep rg glob read_bash stop_bash list_bash web_fetch web_search fetch_copilot_cli_documentation "
     "skill sql session_store_sql task_complete read_agent list_agents ask_user exit_plan_mode "
     "report_intent tool_search_tool list_canvas_capabilities"},
    // A scheduled prompt would pass for a typed one, and the rest run an extension's code.
    {Kind::other, "manage_schedule open_canvas invoke_canvas_action extensions_reload extensions_manage"},
});

/// Editors run the hooks in .github too, with other tools. They name the event, which this host never does.
bool is_foreign(const Json& payload) {
  return payload.contains("hook_event_name") || payload.contains("hookEventName");
}

bool is_before_tool(const Json& payload) {
  return payload.contains("toolName") && !payload.contains("toolResult");
}

Caller caller_of(const Host& host, const Json& payload) {
  Caller caller{.host = std::string(host.name),
                .session = text_member(payload, "sessionId"),
                .parent = text_member(payload, "parentAgentId")};
  if (caller.session.empty()) {
    throw Error(
        ErrorCode::invalid_argument,
        "the hook's input lacks \"sessionId\". Check that --host copilot names the host that runs the hook");
  }
  caller.cwd = join_path(working_directory(), text_member(payload, "cwd"));
  caller.project_directory = environment_variable("COPILOT_PROJECT_DIR").value_or("");
  if (!caller.parent.empty()) {
    const std::string& type = text_member(payload, "agentType");
    caller.agent = type.empty() ? "subagent" : type;
  }
  return caller;
}

ToolCall tool_call(const Host& host, const Json& payload) {
  const Json& input = member(payload, "toolArgs");
  ToolCall call = call_from_table(host, text_member(payload, "toolName"), input);
  call.can_confine = call.kind == Kind::shell;
  call.tilde = Tilde::either;
  if (call.kind == Kind::patch) {
    call.text = input.is_string() ? input.text() : call.text;
    call.dialects = {PatchDialect::codex, PatchDialect::opencode_v1, PatchDialect::opencode_v2};
  }
  return call;
}

HookRequest translate(const Host& host, const Json& payload, Recall& recall) {
  HookRequest request;
  if (is_foreign(payload)) {
    return request;
  }
  require_wired_home();
  request.caller = caller_of(host, payload);
  Caller& caller = request.caller;
  request.memory = recall.memory(caller.session);
  if (caller.parent.empty()) {
    follow_copilot_session(payload, request);
  }
  if (is_before_tool(payload)) {
    request.ask = Ask::tool;
    request.call = tool_call(host, payload);
  } else if (payload.contains("trigger")) {
    request.ask = Ask::compact;
  } else if (auto command = typed_line(caller.prompt)) {
    request.ask = Ask::command;
    request.command = std::move(*command);
    caller.prompt.clear();
  } else {
    request.start = payload.contains("source") ? "from " + text_member(payload, "source") : "";
    caller.turn = payload.contains("prompt") && !payload.contains("source") ? new_turn() : "";
    request.ends_last_turn = !caller.turn.empty();
    request.after_tool = payload.contains("toolResult");
    request.ask = payload.contains("source") ? Ask::opening : Ask::context;
  }
  return request;
}

HookReply deny(const std::string& reason) {
  return json_reply({{"permissionDecision", "deny"}, {"permissionDecisionReason", reason}});
}

/// The command stays below its confined form, never reached, so that the user's rules still see it.
HookReply confine(const Json& payload, const HookRequest& request, const HookAnswer& answer) {
  constexpr std::string_view k_end = "; exit\n";
  // The host asks about any path outside the project, so bash is told it apart from the command.
  const auto rewritten = [&](std::string_view command) {
    return fmt::format(
        "BASH_CMDS[planguard]={}; {}{}{}", shell_quoted(own_executable()),
        confined_command(command, request.caller, answer.verdict.enforce ? answer.agent : "", "planguard"),
        k_end, command);
  };
  // Wired twice, the second hook gets what the first has made, where the middle mark is the one it added.
  const std::string_view command = request.call.text;
  std::vector<size_t> marks;
  for (size_t at = command.find(k_end); at != std::string_view::npos; at = command.find(k_end, at + 1)) {
    marks.push_back(at + k_end.size());
  }
  if (!marks.empty() && command == rewritten(command.substr(marks[marks.size() / 2]))) {
    return {};
  }
  Json input = member(payload, "toolArgs");
  input["command"] = rewritten(command);
  return json_reply({{"modifiedArgs", input}});
}

HookReply render(const Json& payload, const HookRequest& request, const HookAnswer& answer) {
  switch (request.ask) {
    case Ask::tool:
      if (!answer.verdict.allowed) {
        return deny(answer.verdict.reason);
      }
      return answer.verdict.confine || answer.verdict.enforce ? confine(payload, request, answer)
                                                              : HookReply{};
    case Ask::command:
      return block_prompt(answer);
    case Ask::compact:
      return {};
    default:
      const std::string context = answer.context();
      return context.empty() ? HookReply{} : json_reply({{"additionalContext", context}});
  }
}

HookReply refuse(const Json& payload, const std::string& reason) {
  if (payload.contains("sessionId") && !is_before_tool(payload)) {
    return {.out = "", .err = reason + '\n'};
  }
  return deny(reason);
}

GuardFiles guard_files() {
  return {.in_any_project = {"/.github/hooks/planguard.json"},
          .of_user = {copilot_user_folder() + "/hooks/planguard.json"}};
}

}  // namespace

constinit const Host k_copilot_host{.name = "copilot",
                                    .translate = translate,
                                    .render = render,
                                    .refuse = refuse,
                                    .installer = copilot_installer,
                                    .guard_files = guard_files,
                                    .tools = k_tools,
                                    .own_tool_prefix = "planguard-",
                                    .mcp_call_id = "callId",
                                    .person_command = "planguard"};

}  // namespace planguard
