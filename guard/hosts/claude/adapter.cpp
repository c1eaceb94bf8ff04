#include "guard/hosts/claude/adapter.hpp"

#include <unistd.h>

#include "guard/hosts/claude/transcript.hpp"
#include "guard/hosts/shared/command_hook.hpp"
#include "guard/hosts/shared/command_hook_context.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

using Kind = ToolCall::Kind;

constexpr std::string_view k_own_tools = "mcp__planguard__";

bool is_harmless(std::string_view tool) {
  return is_one_of(tool, {"Read", "Glob", "Grep", "LSP", "WebFetch", "WebSearch", "ToolSearch", "Skill"}) ||
         is_one_of(tool, {"ListMcpResourcesTool", "ReadMcpResourceTool", "WaitForMcpServers"}) ||
         is_one_of(tool, {"AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "ReportFindings"}) ||
         is_one_of(tool, {"StructuredOutput", "ListAgents", "CronList", "ScheduleWakeup"}) ||
         is_one_of(tool, {"ReadMcpResourceDirTool", "SendUserMessage", "SubagentHandback"}) ||
         is_one_of(tool, {"TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate"}) ||
         is_one_of(tool, {"TaskOutput", "TaskStop"}) || !own_tool_name(tool, k_own_tools).empty();
}

bool in_plan_mode(const Json& payload) {
  return text_member(payload, "permission_mode") == "plan";
}

/// Hooks inherit the environment of the shell, so this is what is in force, whatever the settings say.
bool prefix_in_force() {
  const std::string prefix = environment_variable(k_claude_prefix_variable).value_or("");
  return file_name_of(prefix) == k_shell_name && access(prefix.c_str(), X_OK) == 0 &&
         environment_variable(k_shell_mode_variable) == k_claude_shell_mode;
}

ToolCall tool_call(const Json& payload) {
  const Json& input = member(payload, "tool_input");
  ToolCall call;
  call.name = text_member(payload, "tool_name");
  if (is_one_of(call.name, {"Write", "Edit", "MultiEdit", "NotebookEdit"})) {
    call.kind = Kind::write;
    call.path = text_member(input, call.name == "NotebookEdit" ? "notebook_path" : "file_path");
  } else if (is_one_of(call.name, {"Bash", "Monitor"})) {
    call.kind = Kind::shell;
    call.text = text_member(input, "command");
    call.can_confine = call.name == "Bash" && prefix_in_force();
  } else if (is_one_of(call.name, {"Agent", "Task", "SendMessage"})) {
    // An isolated subagent gets a new worktree, or another machine.
    call.kind = text_member(input, "isolation").empty() ? Kind::delegate : Kind::other;
  } else if (is_harmless(call.name)) {
    call.kind = Kind::harmless;
  }
  return call;
}

Caller caller_of(std::string_view host, const Json& payload) {
  Caller caller = command_hook_caller(host, payload);
  caller.project_directory = environment_variable("CLAUDE_PROJECT_DIR").value_or("");
  if (!caller.parent.empty()) {
    // A subagent can be in plan mode under a parent that is not, and then it plans alone.
    if (in_plan_mode(payload) && !SessionNotes(caller.parent).is_planning()) {
      caller.agent = k_plan_agent;
    }
  } else if (in_plan_mode(payload)) {
    caller.agent = k_plan_agent;
  } else if (payload.contains("permission_mode")) {
    const std::string& name = text_member(payload, "agent_type");
    caller.agent = name.empty() ? k_build_agent : name;
  }
  return caller;
}

HookReply before_tool(const Json& payload, const Caller& caller) {
  ToolCall call = tool_call(payload);
  Verdict verdict = answer_tool(caller, call).verdict;
  // The prefix confines by the stored mode of the main thread, and cannot tell a subagent from it.
  if (verdict.confine && !SessionNotes(text_member(payload, "session_id")).is_planning()) {
    call.can_confine = false;
    verdict = answer_tool(caller, call).verdict;
  }
  if (!verdict.allowed) {
    return deny_tool_use(verdict.reason);
  }
  announce_if_own_tool(caller, payload, k_own_tools);
  return {};
}

/// Plan mode asks the user about every write but that of the host's own plan file, and about every MCP tool.
HookReply permission_request(const Json& payload, const Caller& caller) {
  ToolCall call = tool_call(payload);
  call.repeated = true;
  if (call.kind != Kind::write && own_tool_name(call.name, k_own_tools).empty()) {
    return {};
  }
  return open_for_planning(answer_tool(caller, call));
}

HookReply context(const Json& payload, const Caller& caller, SessionNotes& notes) {
  ContextAnswer answer = answer_context(caller, is_session_start(payload));
  // The host names the plan in the same request as this reminder, but only after the hook has run.
  if (answer.planning && !answer.plan_file.empty() && awaits_claude_plan(notes)) {
    answer.reminder = replace_all(answer.reminder, inert(answer.plan_file),
                                  "the file that Claude Code names in its plan mode message");
  }
  return deliver_context(payload, std::move(answer), notes);
}

}  // namespace

HookReply answer_claude(std::string_view host, const Json& payload) {
  Caller caller = caller_of(host, payload);
  const std::string& event = text_member(payload, "hook_event_name");
  const bool gives_context =
      is_one_of(event, {"SessionStart", "UserPromptSubmit", "PostToolUse", "SubagentStart"});
  SessionNotes notes(caller.session);
  caller.store = notes.connection();
  if (caller.parent.empty() && (gives_context || in_plan_mode(payload))) {
    learn_continued_plan(payload, notes, caller);
    learn_claude_plan(payload, notes, caller);
  }

  if (event == "PreToolUse") {
    return before_tool(payload, caller);
  }
  if (event == "PermissionRequest") {
    return permission_request(payload, caller);
  }
  if (event == "PreCompact") {
    return {.out = note_compaction(caller, notes), .err = ""};
  }
  return gives_context ? context(payload, caller, notes) : pass_other_event(payload);
}

HookReply refuse_claude(const Json& payload, const std::string& reason) {
  return refuse_event(payload, reason, "PreToolUse", deny_tool_use);
}

}  // namespace planguard
