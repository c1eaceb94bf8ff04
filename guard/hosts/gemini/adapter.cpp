#include "guard/hosts/gemini/adapter.hpp"

#include <algorithm>
#include <array>

#include "guard/hosts/gemini/paths.hpp"
#include "guard/hosts/gemini/session.hpp"
#include "guard/hosts/shared/command_hook.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

using Ask = HookRequest::Ask;
using Kind = ToolCall::Kind;

// A shell cannot be confined: the host's policy would see only the rewritten command. Its plan mode offers
// none.
constexpr auto k_tools = std::to_array<ToolGroup>({
    {Kind::write, "write_file replace", "file_path"},
    {Kind::shell, "run_shell_command", "command"},
    {Kind::delegate, "invoke_agent codebase_investigator cli_help"},
    {Kind::harmless,
     "read_file read_many_files list_directory glob grep_search google_web_search web_fetch "
     "get_internal_docs "
     "activate_skill list_mcp_resources read_mcp_resource list_background_processes read_background_output "
     "ask_user enter_plan_mode exit_plan_mode complete_task write_todos update_topic tracker_*"},
});

HookReply deny(const std::string& reason) {
  return json_reply({{"decision", "deny"}, {"reason", reason}});
}

bool starts_at_plans_folder(const std::string& path, const Caller& caller, Recall& recall) {
  return !path.starts_with('/') && !caller.host_plans_directory.empty() &&
         in_gemini_plan_mode(caller, recall);
}

ToolCall tool_call(const Host& host, const Json& payload, const Caller& caller, Recall& recall) {
  ToolCall call = command_hook_call(host, payload);
  call.tilde = Tilde::literal;
  if (call.path.empty()) {
    return call;
  }
  bool searches = !text_member(member(payload, "tool_input"), "old_string").empty();
  if (starts_at_plans_folder(call.path, caller, recall)) {
    const std::string from_cwd = normal_path(join_path(caller.cwd, call.path));
    call.path = gemini_plan_mode_path(call.path, caller.cwd, caller.host_plans_directory);
    call.base = call.path == from_cwd ? "" : caller.host_plans_directory;
    searches = false;
  }
  call.other_readings = gemini_path_readings(call.path, caller.cwd, searches);
  // The likeliest is the one that is logged.
  const auto existing = std::ranges::find_if(call.other_readings, path_exists);
  const auto likeliest = existing == call.other_readings.end() ? existing - 1 : existing;
  call.path = std::move(*likeliest);
  call.other_readings.erase(likeliest);
  call.is_hosts_memory =
      call.other_readings.empty() && is_memory_note(call.path, gemini_user_folder() + "/tmp");
  return call;
}

/// Run headless, the host puts a starting hook's context first. That may name plans, and is not the user's
/// word.
std::string without_hook_context(const std::string& prompt) {
  constexpr std::string_view k_context_end = "</hook_context>";
  const size_t end = prompt.starts_with("<hook_context>") ? prompt.find(k_context_end) : std::string::npos;
  return end == std::string::npos ? prompt : prompt.substr(end + k_context_end.size());
}

/// The text of the custom commands that `init` installs. After a hook's context, the host does not expand
/// them.
std::optional<std::string> typed_command(std::string_view prompt) {
  const std::string_view text = trim(prompt);
  const std::string_view word = text.substr(0, text.find_first_of(" \n"));
  if (word == "/worklog") {
    return std::string(text.substr(1));
  }
  return is_one_of(word, {"planguard-command:", "/planguard"})
             ? std::optional(std::string(text.substr(word.size())))
             : std::nullopt;
}

HookRequest translate(const Host& host, const Json& payload, Recall& recall) {
  HookRequest request = command_hook_request(host, payload);
  Caller& caller = request.caller;
  caller.prompt = without_hook_context(caller.prompt);
  const std::string& event = text_member(payload, "hook_event_name");
  if (event == "AfterAgent") {
    // It repeats the prompt, which is no news.
    caller.prompt.clear();
    request.ask = Ask::turn_end;
    return request;
  }
  if (!is_one_of(event, {"BeforeTool", "SessionStart", "BeforeAgent", "AfterTool", "Notification"})) {
    reject_foreign_event(payload);
    return request;
  }
  caller.host_plans_directory = environment_variable("GEMINI_PLANS_DIR").value_or("");
  caller.host_asks_for_plan = true;
  request.memory = recall.memory(caller.session);
  follow_gemini_dialog(payload, recall, request);
  if (event == "Notification") {
    request.ask = Ask::remember;
    return request;
  }
  follow_gemini_mode(payload, recall, *request.memory, caller);
  if (event == "BeforeTool") {
    request.ask = Ask::tool;
    request.call = tool_call(host, payload, caller, recall);
  } else if (auto command = typed_command(caller.prompt)) {
    request.ask = Ask::command;
    request.command = std::move(*command);
    caller.prompt.clear();
  } else {
    request.ask = context_or_opening(request);
    request.lost_plan = plan_lost_at_resumption(payload, recall, *request.memory, caller.session);
    request.compacted = event != "SessionStart" && gemini_has_compacted(payload, *request.memory);
  }
  return request;
}

HookReply tool_reply(const Json& payload, const ToolCall& call, const Verdict& verdict) {
  if (!verdict.allowed) {
    return deny(verdict.reason);
  }
  if (call.base.empty()) {
    return {};
  }
  // The user may have left plan mode unseen, and only an absolute path means the same in every mode.
  Json pinned = member(payload, "tool_input");
  pinned["file_path"] = call.path;
  return event_reply("BeforeTool", {{"tool_input", std::move(pinned)}});
}

HookReply render(const Json& payload, const HookRequest& request, const HookAnswer& answer) {
  if (request.ask == Ask::tool) {
    return tool_reply(payload, request.call, answer.verdict);
  }
  if (request.ask == Ask::command) {
    return deny(answer.notice);
  }
  if (!answer.mode_lost.empty() && request.caller.switched_by_tool) {
    return json_reply(
        {{"continue", false},
         {"stopReason", fmt::format("planguard cannot guard plan mode, because {}.", answer.mode_lost)}});
  }
  return context_reply(payload, answer);
}

HookReply refuse(const Json& payload, const std::string& reason) {
  return refuse_event(payload, reason, "BeforeTool", deny);
}

/// Gemini has no personal file in a project.
GuardFiles guard_files() {
  const std::string user = gemini_user_folder();
  return {.in_any_project = {"/.gemini/commands/planguard.toml", "/.gemini/commands/worklog.toml"},
          .of_user = {user + "/commands/planguard.toml", user + "/commands/worklog.toml"},
          .general_settings = {user + "/settings.json"},
          .project_settings = {"/.gemini/settings.json"}};
}

}  // namespace

constinit const Host k_gemini_host{.name = "gemini",
                                   .translate = translate,
                                   .render = render,
                                   .refuse = refuse,
                                   .installer = gemini_installer,
                                   .guard_files = guard_files,
                                   .tools = k_tools,
                                   .own_tool_prefix = "mcp_planguard_",
                                   .mcp_call_id = "callId",
                                   .person_command = "/planguard",
                                   .added_argument = "wait_for_previous"};

}  // namespace planguard
