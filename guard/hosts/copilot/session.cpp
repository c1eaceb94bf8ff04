#include "guard/hosts/copilot/session.hpp"

#include <algorithm>

#include "guard/hosts/copilot/adapter.hpp"
#include "guard/hosts/shared/command_hook.hpp"
#include "guard/hosts/shared/transcript.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_planning_mark = "[[PLAN]] ";
/// The terminal interface puts instructions of its own before what the person typed in plan mode.
constexpr std::string_view k_preamble_start = "I want to create an implementation plan.";
constexpr std::string_view k_preamble_end = "\n\nMy request: ";

bool is_change_of_mode(const Json& record) {
  return text_member(record, "type") == "session.mode_changed" && !record.contains("agentId");
}

bool has_left_by_tool(const Json& payload) {
  return payload["toolName"] == "exit_plan_mode" &&
         payload["toolResult"]["textResultForLlm"].text().starts_with("Plan approved");
}

/// The host writes its transcript in batches, about a tenth of a second apart. Once it shows the start of
/// this hook, it has all that came before.
void await_record_of(const Json& payload, const std::string& path) {
  constexpr auto k_pause = std::chrono::milliseconds(20);
  constexpr size_t k_tail = 1 << 20;
  const auto deadline = instant_now() + std::chrono::seconds(2);
  const auto starts_this_hook = [&](const Json& record) {
    return record["type"] == "hook.start" && record["data"]["input"]["timestamp"] == payload["timestamp"];
  };
  while (payload.contains("timestamp") && instant_now() < deadline) {
    const Transcript transcript(path);
    const size_t floor = transcript.line_start(transcript.size() - std::min(transcript.size(), k_tail));
    if (transcript.find_last("\"hook.start\"", starts_this_hook, floor)) {
      return;
    }
    sleep_for(k_pause);
  }
}

/// A headless host approves plans by itself, and then writes no such record.
std::optional<std::string> text_approved_by_person(TranscriptNews& news) {
  const Json record = news.find_last("\"human_response.recorded\"", [](const Json& candidate) {
    return candidate["type"] == "human_response.recorded" &&
           candidate["data"]["response"]["responseKind"] == "exit_plan_mode";
  });
  const Json& response = record["data"]["response"];
  const bool approved = record["data"]["actor"] == "human_response" && response["approved"] == true &&
                        response["selectedAction"] != "exit_only";
  return approved ? std::optional(response["planContent"].text()) : std::nullopt;
}

std::string typed_part(const std::string& prompt) {
  const size_t end = prompt.find(k_preamble_end);
  return prompt.starts_with(k_preamble_start) && end != std::string::npos
             ? prompt.substr(end + k_preamble_end.size())
             : prompt;
}

}  // namespace

void follow_copilot_session(const Json& payload, HookRequest& request) {
  Caller& caller = request.caller;
  HookMemory& memory = *request.memory;
  const std::string folder =
      fmt::format("{}/session-state/{}", copilot_user_folder(), file_name_of(caller.session));

  const std::string transcript = join_path(folder, "events.jsonl");
  const bool left_by_tool = has_left_by_tool(payload);
  const bool may_have_left = memory.agent == k_plan_agent && payload.contains("prompt") &&
                             !text_member(payload, "prompt").starts_with(k_planning_mark);
  if (left_by_tool || may_have_left) {
    await_record_of(payload, transcript);
  }
  TranscriptNews news(transcript, memory);
  if (const Json change = news.find_last("\"session.mode_changed\"", is_change_of_mode); !change.is_null()) {
    memory.agent = change["data"]["newMode"] == "plan" ? k_plan_agent : k_build_agent;
  }
  if (left_by_tool) {
    memory.agent = k_build_agent;
    request.approved_text = text_approved_by_person(news);
  }
  news.mark_as_read();

  // The transcript may lag. A prompt without the mark lifts nothing, since the host sends some by itself.
  caller.prompt = text_member(payload, "prompt");
  if (caller.prompt.starts_with(k_planning_mark)) {
    caller.prompt = typed_part(caller.prompt.substr(k_planning_mark.size()));
    memory.agent = k_plan_agent;
  }
  caller.agent = memory.agent.empty() ? stated_agent() : memory.agent;
  if (caller.agent == k_plan_agent) {
    // The host's own plan mode refuses any file outside that folder.
    caller.host_plan_file = join_path(folder, "plan.md");
    caller.host_asks_for_plan = true;
  }
}

}  // namespace planguard
