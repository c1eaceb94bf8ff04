#include "guard/hosts/codex/shell.hpp"
#include "guard/hosts/codex/transcript.hpp"
#include "guard/hosts/shared/command_hook.hpp"
#include "guard/hosts/shared/command_hook_context.hpp"
#include "guard/hosts/shared/user_folders.hpp"
#include "policy/base/error.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

using Kind = ToolCall::Kind;

constexpr std::string_view k_own_tools = "mcp__planguard__";

/// Hooks see a built-in tool's namespace run together with its name.
std::string_view without_namespace(std::string_view tool) {
  for (const std::string_view name : {"multi_agent_v1", "collaboration", "goals", "clock"}) {
    if (tool.starts_with(name)) {
      return tool.substr(name.size());
    }
  }
  return tool;
}

Kind kind_of(std::string_view tool) {
  const std::string_view name = without_namespace(tool);
  if (is_one_of(name, {"spawn_agent", "resume_agent", "send_input", "send_message", "followup_task"})) {
    return Kind::delegate;
  }
  const bool harmless =
      is_one_of(name, {"view_image", "read_file", "list_dir", "grep_files", "tool_search", "web_search",
                       "webrun"}) ||
      is_one_of(name, {"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"}) ||
      is_one_of(name, {"request_user_input", "update_plan", "get_goal", "create_goal", "update_goal"}) ||
      is_one_of(name, {"wait_agent", "close_agent", "interrupt_agent", "list_agents", "list_agent_models"}) ||
      is_one_of(name, {"request_user_input_async", "send_message_to_user_async"}) ||
      is_one_of(name, {"wait", "sleep", "curr_time", "get_context_remaining", "new_context"}) ||
      !own_tool_name(tool, k_own_tools).empty();
  return harmless ? Kind::harmless : Kind::other;
}

void make_patch(ToolCall& call, std::string_view patch) {
  call.kind = Kind::patch;
  call.text = patch;
  call.dialects = {PatchDialect::codex};
  // Older versions expand "~/", and newer ones do not.
  call.tilde = Tilde::either;
}

ToolCall tool_call(const Json& payload, const Caller& caller) {
  const std::string& command = text_member(member(payload, "tool_input"), "command");
  ToolCall call;
  call.name = text_member(payload, "tool_name");
  call.remote = member(payload, "tool_target_is_remote") == true;
  if (call.name == "apply_patch") {
    make_patch(call, command);
  } else if (call.name != "Bash") {
    call.kind = kind_of(call.name);
  } else if (const std::optional<ShellPatch> typed = patch_in_command(command)) {
    // Confined, it could not write the plan.
    make_patch(call, typed->patch);
    call.base = typed->directory.empty() ? "" : join_path(caller.cwd, typed->directory);
  } else {
    call.kind = Kind::shell;
    call.text = command;
    // The model chooses the command's directory, but not the hook's.
    call.can_confine = codex_rules_file(caller.cwd).empty() && codex_rules_file(working_directory()).empty();
  }
  return call;
}

/// "Clear context and implement" starts a new session, whose first prompt points to the host's copy of the
/// plan.
void learn_approved_plan(Caller& caller) {
  constexpr std::string_view k_file = "/approved-plan.md";
  const size_t start = caller.prompt.find(codex_user_folder() + "/attachments/");
  const size_t end = caller.prompt.find(k_file, start);
  if (end == std::string::npos) {
    return;
  }
  try {
    caller.chat_plan =
        read_file(caller.prompt.substr(start, end + k_file.size() - start), k_max_plan_size).value_or("");
  } catch (const Error&) {
    return;  // The model is still told to read it.
  }
  caller.planned_elsewhere = !caller.chat_plan.empty();
  // The plan's own first words name it better than this prompt's.
  caller.prompt = caller.planned_elsewhere ? caller.chat_plan : caller.prompt;
}

/// `permission_mode` says nothing about plan mode.
void learn_mode(const Json& payload, SessionNotes& notes, Caller& caller) {
  const Transcript transcript(text_member(payload, "transcript_path"));
  caller.agent = codex_agent(transcript, text_member(payload, "turn_id"), notes);
  if (!caller.agent) {
    caller.agent = stated_agent();
  }
  if (text_member(payload, "source") == "fork") {
    caller.forked_from = codex_fork_parent(transcript);
  }
  if (caller.agent == k_build_agent && (notes.is_planning() || notes.failed())) {
    caller.chat_plan = codex_chat_plan(transcript);
  } else if (!caller.prompt.empty()) {
    learn_approved_plan(caller);
  }
}

HookReply before_tool(const Json& payload, const Caller& caller) {
  const ToolCall call = tool_call(payload, caller);
  const Verdict verdict = answer_tool(caller, call).verdict;
  if (!verdict.allowed) {
    return deny_tool_use(verdict.reason);
  }
  if (verdict.confine) {
    // A rewrite needs "allow", which approves nothing here: the sandbox and its prompts still apply.
    return event_reply("PreToolUse", {{"permissionDecision", "allow"},
                                      {"updatedInput", {{"command", confined_command(call.text, caller)}}}});
  }
  announce_if_own_tool(caller, payload, k_own_tools);
  return {};
}

/// The sandbox asks about a plan outside the workspace.
HookReply permission_request(const Json& payload, const Caller& caller) {
  ToolCall call = tool_call(payload, caller);
  call.repeated = true;
  const ToolAnswer answer = answer_tool(caller, call);
  // Even after a yes, it cannot make the plan's folder.
  if (answer.planning && answer.verdict.allowed && !answer.plan_file.empty() &&
      contains(text_member(member(payload, "tool_input"), "command"), file_name_of(answer.plan_file))) {
    make_directories(std::string(parent_of(answer.plan_file)));
  }
  return open_for_planning(answer);
}

}  // namespace

HookReply answer_codex(std::string_view host, const Json& payload) {
  Caller caller = command_hook_caller(host, payload);
  caller.project_directory = text_member(payload, "workspace_cwd");
  const std::string& event = text_member(payload, "hook_event_name");
  SessionNotes notes(caller.session);
  caller.store = notes.connection();
  // A compaction that the user asks for is a turn of its own, and no change of mode.
  if (event == "PreCompact") {
    note_compaction(caller, notes);
    return {};
  }
  if (caller.parent.empty()) {
    learn_mode(payload, notes, caller);
  }

  if (event == "PreToolUse") {
    return before_tool(payload, caller);
  }
  if (event == "PermissionRequest" && text_member(payload, "tool_name") == "apply_patch") {
    return permission_request(payload, caller);
  }
  if (is_one_of(event, {"SessionStart", "UserPromptSubmit", "PostToolUse", "SubagentStart"})) {
    return deliver_context(payload, context_for(payload, caller), notes);
  }
  return pass_other_event(payload);
}

HookReply refuse_codex(const Json& payload, const std::string& reason) {
  return refuse_event(payload, reason, "PreToolUse", deny_tool_use);
}

}  // namespace planguard
