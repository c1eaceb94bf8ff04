#include "guard/hosts/gemini/session.hpp"

#include "guard/hosts/gemini/paths.hpp"
#include "guard/hosts/shared/command_hook.hpp"
#include "guard/hosts/shared/host_environment.hpp"
#include "guard/hosts/shared/transcript.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_summary_tag = "<state_snapshot>";

/// The agent that the tool has switched to. When the user says no, these tools succeed with other words.
std::optional<std::string> agent_after_tool(const Json& payload) {
  const std::string& tool = text_member(payload, "tool_name");
  const Json& response = member(payload, "tool_response");
  const std::string& shown = text_member(response, "returnDisplay");
  if (!member(response, "error").is_null()) {
    return std::nullopt;
  }
  if (tool == "enter_plan_mode" && shown != "Cancelled") {
    return std::string(k_plan_agent);
  }
  if (tool == "exit_plan_mode" && shown.starts_with("Plan approved")) {
    const std::optional<std::string> stated = stated_agent();
    return stated && lowercase(*stated) != k_plan_agent ? *stated : std::string(k_build_agent);
  }
  return std::nullopt;
}

/// The exit tool runs only in plan mode. If that is news, the session has planned unseen, in a file of its
/// choice.
void learn_unseen_planning(const Json& payload, Recall& recall, Caller& caller) {
  if (text_member(payload, "tool_name") != "exit_plan_mode" ||
      !member(member(payload, "tool_response"), "error").is_null() || recall.is_planning(caller.session)) {
    return;
  }
  const std::string& name = text_member(member(payload, "tool_input"), "plan_filename");
  if (!caller.host_plans_directory.empty() && name.ends_with(".md")) {
    const std::string plan = gemini_plan_mode_path(name, caller.cwd, caller.host_plans_directory);
    caller.host_plan_file = is_within(plan, caller.host_plans_directory) && path_exists(plan) ? plan : "";
  }
  caller.planned_unseen = true;
  caller.agent = caller.agent.value_or(std::string(k_plan_agent));
}

/// A resumed session does not keep its mode, but /clear hands it on to the next session of the running host.
void start_session(const Json& payload, Recall& recall, HookMemory& memory) {
  memory.process = host_process();
  const bool inherits = text_member(payload, "source") == "clear" && !memory.process.empty();
  memory.agent = inherits ? recall.memory(recall.latest_session_of(memory.process)).agent : "";
}

std::string text_of_file(const std::string& path) {
  return is_regular_file(path) ? read_file(path, k_max_plan_size).value_or("") : "";
}

bool is_summary(const Json& record) {
  const Json& parts = member(record, "content");
  return text_member(record, "type") == "user" && parts.is_array() && !parts.empty() &&
         contains(text_member(parts.front(), "text"), k_summary_tag);
}

}  // namespace

void follow_gemini_mode(const Json& payload, Recall& recall, HookMemory& memory, Caller& caller) {
  const std::string& event = text_member(payload, "hook_event_name");
  if (event == "AfterTool") {
    caller.agent = agent_after_tool(payload);
    learn_unseen_planning(payload, recall, caller);
    memory.agent = caller.agent.value_or(memory.agent);
  } else if (event == "SessionStart") {
    start_session(payload, recall, memory);
  }
  caller.switched_by_tool = !memory.agent.empty();
  if (caller.switched_by_tool) {
    caller.agent = memory.agent;
    // The store may have missed the session's start.
    memory.process = memory.process.empty() ? host_process() : memory.process;
  } else if (event == "SessionStart") {
    caller.agent = stated_agent().value_or(std::string(k_build_agent));
  } else if (const auto stated = stated_agent();
             stated && (!recall.failed() || lowercase(*stated) == k_plan_agent)) {
    // Without the store, a switch to plan mode may have been forgotten.
    caller.agent = stated;
  }
}

bool in_gemini_plan_mode(const Caller& caller, Recall& recall) {
  return lowercase(caller.agent ? *caller.agent : recall.session(caller.session).value_or(Session()).agent) ==
         k_plan_agent;
}

void follow_gemini_dialog(const Json& payload, Recall& recall, HookRequest& request) {
  HookMemory& memory = *request.memory;
  const auto plan_text = [&] {
    return text_of_file(recall.session(request.caller.session).value_or(Session()).plan_path);
  };
  if (text_member(payload, "hook_event_name") == "Notification") {
    if (text_member(member(payload, "details"), "type") == "exit_plan_mode") {
      memory.dialog = fingerprint(plan_text());
    }
  } else if (text_member(payload, "tool_name") == "exit_plan_mode" && !memory.dialog.empty()) {
    const bool approved =
        text_member(member(payload, "tool_response"), "returnDisplay").starts_with("Plan approved");
    if (std::string text = plan_text(); approved && fingerprint(text) == memory.dialog) {
      request.approved_text = std::move(text);
    }
    memory.dialog.clear();
  }
}

bool gemini_has_compacted(const Json& payload, HookMemory& memory) {
  TranscriptNews news(text_member(payload, "transcript_path"), memory);
  const Json summary = news.find_last(k_summary_tag, is_summary);
  news.mark_as_read();
  const std::string latest = summary.is_null() ? memory.summary : fingerprint(json_text(summary));
  return std::exchange(memory.summary, latest) != latest;
}

std::string plan_lost_at_resumption(const Json& payload, Recall& recall, HookMemory& memory,
                                    const std::string& session) {
  if (text_member(payload, "source") == "resume") {
    const std::string plan = recall.session(session).value_or(Session()).plan_path;
    if (contains(plan, "/.gemini/tmp/") && path_exists(plan)) {
      memory.doomed_plan = plan;
    }
    return "";
  }
  if (!memory.doomed_plan.empty() && !path_exists(memory.doomed_plan)) {
    return std::exchange(memory.doomed_plan, "");
  }
  // The deletion races with the first prompt. One that comes after a tool call is somebody's wish.
  if (payload.contains("tool_name")) {
    memory.doomed_plan.clear();
  }
  return "";
}

}  // namespace planguard
