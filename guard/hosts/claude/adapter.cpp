#include "guard/hosts/claude/adapter.hpp"

#include <array>

#include "guard/hosts/claude/transcript.hpp"
#include "guard/hosts/shared/command_hook.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file_info.hpp"

namespace planguard {
namespace {

using Ask = HookRequest::Ask;
using Kind = ToolCall::Kind;

constexpr auto k_tools = std::to_array<ToolGroup>({
    {Kind::write, "Write Edit MultiEdit", "file_path"},
    {Kind::write, "NotebookEdit", "notebook_path"},
    {Kind::shell, "Bash Monitor", "command"},
    {Kind::delegate, "Agent Task SendMessage Workflow"},
    {Kind::harmless,
     "Read Glob Grep LSP WebFetch WebSearch ToolSearch Skill ListMcpResourcesTool ReadMcpResourceTool "
     "ReadMcpResourceDirTool WaitForMcpServers AskUserQuestion EnterPlanMode ExitPlanMode ReportFindings "
     "StructuredOutput ListAgents CronList ScheduleWakeup SendUserMessage SubagentHandback TodoWrite "
     "TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop ReadNotifications RefreshMcpTools "
     "PushNotification mcp__ide__getDiagnostics"},
    {Kind::other, "CronCreate CronDelete EnterWorktree ExitWorktree"},
});

bool in_plan_mode(const Json& payload) {
  return text_member(payload, "permission_mode") == "plan";
}

/// Hooks inherit the environment of the shell, so this is what is in force, whatever the settings say.
bool prefix_in_force() {
  const std::string prefix = environment_variable(k_claude_prefix_variable).value_or("");
  return file_name_of(prefix) == k_shell_name && is_executable(prefix) &&
         environment_variable(k_shell_mode_variable) == k_claude_shell_mode;
}

/// The same tool reaches other sessions on this machine, which may not be planning.
bool is_to_own_agent(const Json& payload, Recall& recall) {
  const std::string& to = text_member(member(payload, "tool_input"), "to");
  return to == "main" || recall.session(fmt::format("{}/{}", text_member(payload, "session_id"), to)) ||
         has_named_subagent(payload, to);
}

ToolCall tool_call(const Host& host, const Json& payload, Recall& recall) {
  ToolCall call = command_hook_call(host, payload);
  call.can_confine = call.shell_follows_session = call.name == "Bash" && prefix_in_force();
  // An isolated subagent gets a new worktree, or another machine.
  if (call.kind == Kind::delegate && !text_member(member(payload, "tool_input"), "isolation").empty()) {
    call.kind = Kind::other;
  }
  if (call.name == "SendMessage" && !is_to_own_agent(payload, recall)) {
    call.kind = Kind::other;
  }
  call.is_hosts_memory =
      contains(call.path, "/memory/") && is_memory_note(call.path, claude_user_folder() + "/projects");
  return call;
}

void learn_mode(const Json& payload, Recall& recall, Caller& caller) {
  if (!caller.parent.empty()) {
    // A subagent can be in plan mode under a parent that is not, and then it plans alone.
    if (in_plan_mode(payload) && !recall.is_planning(caller.parent)) {
      caller.agent = k_plan_agent;
    }
  } else if (in_plan_mode(payload)) {
    caller.agent = k_plan_agent;
  } else if (payload.contains("permission_mode")) {
    const std::string& name = text_member(payload, "agent_type");
    caller.agent = name.empty() ? k_build_agent : name;
  }
}

void learn_approval(const Json& payload, HookRequest& request) {
  const Json& plan = member(member(payload, "tool_response"), "plan");
  if (text_member(payload, "hook_event_name") == "PostToolUse" &&
      text_member(payload, "tool_name") == "ExitPlanMode" && plan.is_string()) {
    request.approved_text = plan.text();
  }
  if (!claude_has_person() || !request.caller.parent.empty()) {
    request.approved_text.reset();
  }
}

/// A prompt may be one that the model has scheduled. Only a command that was typed gets expanded.
bool is_typed_command(const Json& payload) {
  return text_member(payload, "hook_event_name") == "UserPromptExpansion" && !payload.contains("agent_id") &&
         is_one_of(text_member(payload, "command_name"), {"planguard", "worklog"});
}

/// A typed command is first seen as a prompt.
bool is_commands_prompt(const Json& payload) {
  const std::string_view prompt = trim(text_member(payload, "prompt"));
  return is_one_of(prompt.substr(0, prompt.find_first_of(" \n")), {"/planguard", "/worklog"});
}

HookRequest translate(const Host& host, const Json& payload, Recall& recall) {
  HookRequest request = command_hook_request(host, payload);
  Caller& caller = request.caller;
  const std::string& event = text_member(payload, "hook_event_name");
  if (event == "Stop") {
    request.ask = Ask::turn_end;
    return request;
  }
  if (is_one_of(event, {"PreToolUse", "PermissionRequest"})) {
    request.call = tool_call(host, payload, recall);
    request.call.repeated = event == "PermissionRequest";
    // Plan mode asks the user about every write but that of the host's own plan file, and about every MCP
    // tool.
    const bool may_open =
        (request.call.kind == Kind::write && !request.call.is_hosts_memory) || !request.call.own_name.empty();
    request.ask = !request.call.repeated || may_open ? Ask::tool : Ask::nothing;
  } else if (is_one_of(event, {"SessionStart", "UserPromptSubmit", "PostToolUse", "SubagentStart"})) {
    request.ask = Ask::context;
  } else if (event == "PreCompact") {
    request.ask = Ask::compact;
  } else if (is_typed_command(payload)) {
    request.ask = Ask::command;
    request.command = (text_member(payload, "command_name") == "worklog" ? "worklog " : "") +
                      text_member(payload, "command_args");
  } else {
    reject_foreign_event(payload);
  }
  if (request.ask == Ask::nothing) {
    return request;
  }

  if (is_commands_prompt(payload)) {
    caller.turn = caller.prompt = "";
  }
  caller.project_directory = environment_variable("CLAUDE_PROJECT_DIR").value_or("");
  caller.host_asks_for_plan = true;
  if (request.ask != Ask::tool || in_plan_mode(payload)) {
    request.memory = recall.memory(caller.session);
  }
  learn_mode(payload, recall, caller);
  if (caller.parent.empty() && request.memory) {
    learn_continued_plan(payload, recall, request);
    learn_claude_plan(payload, recall, *request.memory, caller);
    caller.plan_named_by = request.memory->forked ? "" : "Claude Code";
  }
  learn_approval(payload, request);
  return request;
}

/// The host heads every answer that starts no turn. `continue: false` has the shorter heading, but the model
/// would later read that its work was stopped.
HookReply answer_to_person(const std::string& text) {
  return json_reply(
      {{"decision", "block"},
       {"reason", text},
       {"hookSpecificOutput", {{"hookEventName", "UserPromptExpansion"}, {"suppressOriginalPrompt", true}}}});
}

/// Before a command, a notice would only repeat the answer or contradict it.
HookReply prompt_reply(const Json& payload, HookAnswer answer) {
  if (is_commands_prompt(payload)) {
    answer.notice.clear();
  }
  return context_reply(payload, answer);
}

HookReply render(const Json& payload, const HookRequest& request, const HookAnswer& answer) {
  switch (request.ask) {
    case Ask::tool:
      return request.call.repeated    ? open_for_planning(answer)
             : answer.verdict.allowed ? HookReply{}
                                      : deny_tool_use(answer.verdict.reason);
    case Ask::compact:
      return {answer.reminder};
    case Ask::command:
      return answer_to_person(answer.notice);
    default:
      return prompt_reply(payload, answer);
  }
}

HookReply refuse(const Json& payload, const std::string& reason) {
  return is_typed_command(payload) ? answer_to_person(reason)
                                   : refuse_event(payload, reason, "PreToolUse", deny_tool_use);
}

GuardFiles guard_files() {
  const std::string user = claude_user_folder();
  return {.in_any_project = {"/.claude/settings.local.json", "/.claude/commands/planguard.md",
                             "/.claude/commands/worklog.md"},
          .of_user = {user + "/commands/planguard.md", user + "/commands/worklog.md"},
          .general_settings = {user + "/settings.json"}};
}

}  // namespace

bool claude_has_person() {
  return !environment_variable("CLAUDE_CODE_ENTRYPOINT").value_or("").starts_with("sdk");
}

constinit const Host k_claude_host{.name = "claude",
                                   .translate = translate,
                                   .render = render,
                                   .refuse = refuse,
                                   .installer = claude_installer,
                                   .guard_files = guard_files,
                                   .tools = k_tools,
                                   .own_tool_prefix = "mcp__planguard__",
                                   .mcp_call_id = "claudecode/toolUseId",
                                   .person_command = "/planguard",
                                   .session_variable = "CLAUDE_CODE_SESSION_ID",
                                   .hook_variable = "CLAUDE_PROJECT_DIR",
                                   .read_prefixed_script = read_claude_script,
                                   .waking = {find_idle_claude, wake_claude, true}};

}  // namespace planguard
