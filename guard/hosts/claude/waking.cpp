#include "guard/hosts/claude/adapter.hpp"
#include "guard/hosts/shared/command_hook.hpp"
#include "policy/plans/reminder.hpp"

// A `Stop` hook with "asyncRewake" waits in the background, and starts a turn by exiting with 2. While the
// plan dialog is open, a `PermissionRequest` hook runs beside it, and the first answer counts.
namespace planguard {

std::optional<IdleSession> find_idle_claude(const Host& host, const Json& payload) {
  IdleSession idle{command_hook_request(host, payload).caller};
  // A program that drives the host gives its own prompts, and would wait for this hook to end.
  if (!claude_has_person() || !idle.caller.parent.empty()) {
    return std::nullopt;
  }
  const std::string& event = text_member(payload, "hook_event_name");
  if (event == "PermissionRequest" && text_member(payload, "tool_name") == "ExitPlanMode") {
    idle.dialog = text_member(member(payload, "tool_input"), "plan");
    idle.caller.host_asks_for_plan = true;
    return idle;
  }
  return event == "Stop" ? std::optional(idle) : std::nullopt;
}

HookReply wake_claude(const Json& payload, const StartedTurn& turn) {
  if (text_member(payload, "hook_event_name") == "Stop") {
    return {.err = started_turn_prompt(turn.builds, turn.leaves_plan ? "ExitPlanMode" : "") + '\n',
            .status = 2};
  }
  // Without its input the host ignores a yes. No mode is set, so the user's own from before Plan holds.
  return event_reply(
      "PermissionRequest",
      {{"decision", turn.builds ? Json{{"behavior", "allow"}, {"updatedInput", member(payload, "tool_input")}}
                                : Json{{"behavior", "deny"},
                                       {"message", started_turn_prompt(false, "") + '\n' + turn.context}}}});
}

}  // namespace planguard
