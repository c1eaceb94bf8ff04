#include "guard/hosts/copilot/session.hpp"

#include "guard/hosts/copilot/folders.hpp"
#include "guard/hosts/shared/command_hook.hpp"
#include "guard/hosts/shared/transcript.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_planning_mark = "[[PLAN]] ";

bool is_change_of_mode(const Json& record) {
  return text_member(record, "type") == "session.mode_changed" && !record.contains("agentId");
}

}  // namespace

void follow_copilot_session(const Json& payload, HookRequest& request) {
  Caller& caller = request.caller;
  HookMemory& memory = *request.memory;
  const std::string folder =
      fmt::format("{}/session-state/{}", copilot_user_folder(), file_name_of(caller.session));

  TranscriptNews news(join_path(folder, "events.jsonl"), memory);
  if (const Json change = news.find_last("\"session.mode_changed\"", is_change_of_mode); !change.is_null()) {
    memory.agent = change["data"]["newMode"] == "plan" ? k_plan_agent : k_build_agent;
  }
  news.mark_as_read();

  // The transcript may lag. A prompt without the mark lifts nothing, since the host sends some by itself.
  caller.prompt = text_member(payload, "prompt");
  if (caller.prompt.starts_with(k_planning_mark)) {
    caller.prompt.erase(0, k_planning_mark.size());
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
