#include "guard/hosts/gemini/paths.hpp"
#include "guard/hosts/gemini/session.hpp"
#include "guard/hosts/shared/command_hook.hpp"
#include "guard/hosts/shared/command_hook_context.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

using Kind = ToolCall::Kind;

constexpr std::string_view k_own_tools = "mcp_planguard_";

HookReply deny(const std::string& reason) {
  return json_reply({{"decision", "deny"}, {"reason", reason}});
}

bool is_harmless(std::string_view tool) {
  return is_one_of(tool, {"read_file", "read_many_files", "list_directory", "glob", "grep_search"}) ||
         is_one_of(tool, {"google_web_search", "web_fetch", "get_internal_docs", "activate_skill"}) ||
         is_one_of(tool, {"list_mcp_resources", "read_mcp_resource"}) ||
         is_one_of(tool, {"list_background_processes", "read_background_output"}) ||
         is_one_of(tool, {"ask_user", "enter_plan_mode", "exit_plan_mode", "complete_task"}) ||
         is_one_of(tool, {"write_todos", "update_topic"}) || tool.starts_with("tracker_") ||
         !own_tool_name(tool, k_own_tools).empty();
}

/// A shell cannot be confined: the host's policy would see only the rewritten command. Its plan mode offers
/// none.
ToolCall tool_call(const Json& payload) {
  const Json& input = member(payload, "tool_input");
  ToolCall call;
  call.name = text_member(payload, "tool_name");
  if (is_one_of(call.name, {"write_file", "replace"})) {
    call.kind = Kind::write;
    call.path = text_member(input, "file_path");
    call.tilde = Tilde::literal;
  } else if (call.name == "run_shell_command") {
    call.kind = Kind::shell;
    call.text = text_member(input, "command");
  } else if (is_one_of(call.name, {"invoke_agent", "codebase_investigator", "cli_help"})) {
    call.kind = Kind::delegate;
  } else if (is_harmless(call.name)) {
    call.kind = Kind::harmless;
  }
  return call;
}

/// The first denial among the readings of `call.path`, if there is one.
std::optional<HookReply> deny_any_reading(const Caller& caller, ToolCall call, bool searches) {
  for (const std::string& reading : gemini_path_readings(call.path, caller.cwd, searches)) {
    call.path = reading;
    if (const Verdict verdict = answer_tool(caller, call).verdict; !verdict.allowed) {
      return deny(verdict.reason);
    }
  }
  return std::nullopt;
}

HookReply before_write(const Json& payload, const Caller& caller, ToolCall call, SessionNotes& notes) {
  const Json& input = member(payload, "tool_input");
  if (call.path.starts_with('/') || caller.host_plans_directory.empty() ||
      !in_gemini_plan_mode(caller, notes)) {
    return deny_any_reading(caller, call, !text_member(input, "old_string").empty()).value_or(HookReply());
  }
  const std::string from_cwd = normal_path(join_path(caller.cwd, call.path));
  call.path = gemini_plan_mode_path(call.path, caller.cwd, caller.host_plans_directory);
  if (std::optional<HookReply> denial = deny_any_reading(caller, call, false);
      denial || call.path == from_cwd) {
    return denial.value_or(HookReply());
  }
  // The user may have left plan mode unseen, and only an absolute path means the same in every mode.
  Json pinned = input;
  pinned["file_path"] = call.path;
  return event_reply("BeforeTool", {{"tool_input", std::move(pinned)}});
}

HookReply before_tool(const Json& payload, const Caller& caller, SessionNotes& notes) {
  const ToolCall call = tool_call(payload);
  if (call.kind == Kind::write && !call.path.empty()) {
    return before_write(payload, caller, call, notes);
  }
  if (const Verdict verdict = answer_tool(caller, call).verdict; !verdict.allowed) {
    return deny(verdict.reason);
  }
  announce_if_own_tool(caller, payload, k_own_tools);
  return {};
}

}  // namespace

HookReply answer_gemini(std::string_view host, const Json& payload) {
  Caller caller = command_hook_caller(host, payload);
  caller.host_plans_directory = environment_variable("GEMINI_PLANS_DIR").value_or("");
  const std::string& event = text_member(payload, "hook_event_name");
  if (!is_one_of(event, {"BeforeTool", "SessionStart", "BeforeAgent", "AfterTool"})) {
    return pass_other_event(payload);
  }
  SessionNotes notes(caller.session);
  caller.store = notes.connection();
  follow_gemini_mode(payload, notes, caller);
  if (event == "BeforeTool") {
    return before_tool(payload, caller, notes);
  }

  keep_gemini_plan(payload, notes);
  if (event != "SessionStart" && gemini_has_compacted(payload, notes)) {
    note_compaction(caller, notes);
  }
  return deliver_context(payload, context_for(payload, caller), notes);
}

HookReply refuse_gemini(const Json& payload, const std::string& reason) {
  return refuse_event(payload, reason, "BeforeTool", deny);
}

}  // namespace planguard
