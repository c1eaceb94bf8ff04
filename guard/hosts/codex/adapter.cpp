#include "guard/hosts/codex/adapter.hpp"

#include <algorithm>
#include <array>

#include "guard/hosts/codex/shell.hpp"
#include "guard/hosts/codex/transcript.hpp"
#include "guard/hosts/shared/command_hook.hpp"
#include "guard/hosts/shared/confined_command.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/reminder.hpp"
#include "watch/json/json.hpp"
#include "watch/os/command.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/file_info.hpp"

namespace planguard {
namespace {

using Ask = HookRequest::Ask;
using Kind = ToolCall::Kind;

constexpr auto k_tools = std::to_array<ToolGroup>({
    {Kind::patch, "apply_patch", "command"},
    {Kind::shell, "Bash", "command"},
    {Kind::delegate, "spawn_agent resume_agent send_input send_message followup_task"},
    {Kind::harmless,
     "view_image read_file list_dir grep_files tool_search web_search webrun list_mcp_resources "
     "list_mcp_resource_templates read_mcp_resource request_user_input update_plan get_goal create_goal "
     "update_goal wait_agent close_agent interrupt_agent list_agents list_agent_models "
     "request_user_input_async send_message_to_user_async wait sleep curr_time get_context_remaining "
     "new_context environment_info memorieslist memoriesread memoriessearch skillslist skillsread"},
});

/// Hooks see a built-in tool's namespace run together with its name.
std::string_view without_namespace(std::string_view tool) {
  for (const std::string_view name : {"multi_agent_v1", "collaboration", "goals", "clock"}) {
    if (tool.starts_with(name)) {
      return tool.substr(name.size());
    }
  }
  return tool;
}

void make_patch(ToolCall& call, std::string_view patch) {
  call.kind = Kind::patch;
  call.text = patch;
  call.dialects = {PatchDialect::codex};
  // Older versions expand "~/", and newer ones do not.
  call.tilde = Tilde::either;
}

ToolCall tool_call(const Host& host, const Json& payload, const Caller& caller) {
  ToolCall call = command_hook_call(host, payload);
  call.remote = member(payload, "tool_target_is_remote") == true;
  if (call.kind == Kind::patch) {
    make_patch(call, call.text);
  } else if (call.kind != Kind::shell) {
    call.kind = group_of(host.tools, without_namespace(call.name)).kind;
  } else if (const std::optional<ShellPatch> typed = patch_in_command(call.text)) {
    // Confined, it could not write the plan.
    make_patch(call, typed->patch);
    call.base = typed->directory.empty() ? "" : join_path(caller.cwd, typed->directory);
  } else {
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
void learn_mode(const Json& payload, Recall& recall, HookRequest& request) {
  Caller& caller = request.caller;
  const Transcript transcript(text_member(payload, "transcript_path"));
  caller.agent = codex_agent(transcript, text_member(payload, "turn_id"), *request.memory);
  if (!caller.agent) {
    caller.agent = stated_agent();
  }
  if (text_member(payload, "source") == "fork") {
    caller.forked_from = codex_fork_parent(transcript);
  }
  const Session known =
      caller.agent == k_build_agent ? recall.session(caller.session).value_or(Session()) : Session();
  if (caller.agent == k_build_agent && (known.planning || known.chat.unsaved != 0 || recall.failed())) {
    caller.chat_plan = codex_chat_plan(transcript);
  } else if (!caller.prompt.empty()) {
    learn_approved_plan(caller);
  }
  // A yes in the host's dialog is sent as a prompt.
  if (caller.planned_elsewhere || (!caller.chat_plan.empty() && caller.prompt == "Implement the plan.")) {
    request.approved_text = caller.chat_plan;
  }
}

/// What a model sends to a thread arrives there as a prompt that no hook can tell from a person's. So the
/// words by which a person approves are stopped on their way out.
void refuse_forged_prompt(const Json& payload, Recall& recall) {
  const Json& input = member(payload, "tool_input");
  std::vector<std::string> texts = {input["message"].text(), ""};
  for (const Json& item : input["items"]) {
    texts.push_back(item["text"].text());
    texts[1] += item["text"].text();
  }
  const auto passes_for_person = [](const std::string& text) {
    const std::string words = plain_word(text);
    return words.starts_with("planguard") || words == "implementtheplan" || contains(words, "approvedplanmd");
  };
  if (std::ranges::any_of(texts, passes_for_person) &&
      !recall.session(fmt::format("{}/{}", text_member(payload, "session_id"), input["target"].text()))) {
    throw Error(ErrorCode::denied,
                "that message would pass for the user's approval. Ask the user, or use other words");
  }
}

HookRequest translate(const Host& host, const Json& payload, Recall& recall) {
  HookRequest request = command_hook_request(host, payload);
  Caller& caller = request.caller;
  const std::string& event = text_member(payload, "hook_event_name");
  if (event == "Stop") {
    request.ask = Ask::turn_end;
    return request;
  }
  // The sandbox asks about a plan outside the workspace, and even after a yes it cannot make the folder.
  const bool asks_again = event == "PermissionRequest" && text_member(payload, "tool_name") == "apply_patch";
  if (event == "PreToolUse" || asks_again) {
    request.ask = Ask::tool;
    request.call = tool_call(host, payload, caller);
    request.call.repeated = request.call.needs_plan_folder = asks_again;
    if (request.call.kind == Kind::delegate && payload["tool_input"].contains("target")) {
      refuse_forged_prompt(payload, recall);
    }
  } else if (event == "PreCompact") {
    request.ask = Ask::compact;
  } else if (auto command = caller.parent.empty() ? typed_line(caller.prompt) : std::nullopt) {
    request.ask = Ask::command;
    request.command = std::move(*command);
    caller.prompt.clear();
  } else if (is_one_of(event, {"SessionStart", "UserPromptSubmit", "PostToolUse", "SubagentStart"})) {
    request.ask = context_or_opening(request);
  } else {
    reject_foreign_event(payload);
    return request;
  }
  caller.project_directory = text_member(payload, "workspace_cwd");
  request.memory = recall.memory(caller.session);
  // A compaction that the user asks for is a turn of its own, and no change of mode.
  if (caller.parent.empty() && request.ask != Ask::compact) {
    learn_mode(payload, recall, request);
  }
  return request;
}

HookReply tool_reply(const HookRequest& request, const HookAnswer& answer) {
  if (request.call.repeated) {
    return open_for_planning(answer);
  }
  if (!answer.verdict.allowed) {
    return deny_tool_use(answer.verdict.reason);
  }
  if (!answer.verdict.confine && !answer.verdict.enforce) {
    return {};
  }
  // A rewrite needs "allow", which approves nothing here: the sandbox and its prompts still apply.
  return event_reply("PreToolUse",
                     {{"permissionDecision", "allow"},
                      {"updatedInput",
                       {{"command", confined_command(request.call.text, request.caller,
                                                     answer.verdict.enforce ? answer.agent : "")}}}});
}

HookReply render(const Json& payload, const HookRequest& request, const HookAnswer& answer) {
  switch (request.ask) {
    case Ask::tool:
      return tool_reply(request, answer);
    case Ask::compact:
      return {};
    case Ask::command:
      return block_prompt(answer);
    default:
      return context_reply(payload, answer);
  }
}

HookReply refuse(const Json& payload, const std::string& reason) {
  return refuse_event(payload, reason, "PreToolUse", deny_tool_use);
}

std::optional<IdleSession> find_idle(const Host& host, const Json& payload) {
  IdleSession idle{command_hook_request(host, payload).caller};
  return idle.caller.parent.empty() && find_on_path("codex") ? std::optional(idle) : std::nullopt;
}

/// No answer of a hook starts a turn here, but the host looks at its queue every few seconds.
HookReply wake(const Json& payload, const StartedTurn& turn) {
  const Captured queued = run_and_capture({{"codex", "queue", "--thread", text_member(payload, "session_id"),
                                            "--message", started_turn_prompt(turn.builds, "")}});
  return queued.status == 0
             ? HookReply{}
             : context_reply(payload, {.notice = fmt::format("planguard could not start the turn: {}",
                                                             printable(trim(queued.err)))});
}

GuardFiles guard_files() {
  return {.in_any_project = {"/.codex/hooks.json"}, .of_user = {codex_user_folder() + "/hooks.json"}};
}

}  // namespace

constinit const Host k_codex_host{.name = "codex",
                                  .translate = translate,
                                  .render = render,
                                  .refuse = refuse,
                                  .installer = codex_installer,
                                  .guard_files = guard_files,
                                  .tools = k_tools,
                                  .own_tool_prefix = "mcp__planguard__",
                                  .mcp_call_id = "callId",
                                  .person_command = "planguard",
                                  .waking = {find_idle, wake, true, false}};

}  // namespace planguard
