#include "guard/hosts/codex/transcript.hpp"

#include "guard/hosts/shared/command_hook.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_turn_start = "\"task_started\"";

bool is_event(const Json& record, std::string_view type) {
  return text_member(record, "type") == "event_msg" && text_member(member(record, "payload"), "type") == type;
}

/// An empty `turn` stands for any.
bool starts_turn(const Json& record, const std::string& turn) {
  return is_event(record, "task_started") &&
         (turn.empty() || text_member(member(record, "payload"), "turn_id") == turn);
}

std::optional<std::string> agent_of(const Json& turn_start) {
  const std::string& mode = text_member(member(turn_start, "payload"), "collaboration_mode_kind");
  if (mode.empty()) {
    return std::nullopt;
  }
  return std::string(mode == "plan" ? k_plan_agent : k_build_agent);
}

std::optional<size_t> find_turn(const Transcript& transcript, const std::string& turn) {
  return transcript.find_last(k_turn_start, [&](const Json& record) { return starts_turn(record, turn); });
}

std::optional<std::string> latest_agent(const Transcript& transcript) {
  const std::optional<size_t> offset = find_turn(transcript, "");
  return offset ? agent_of(transcript.record_at(*offset)) : std::nullopt;
}

}  // namespace

std::optional<std::string> codex_agent(const Transcript& transcript, const std::string& turn,
                                       HookMemory& memory) {
  if (turn.empty() || transcript.size() == 0) {
    return latest_agent(transcript);
  }
  // The remembered offset spares a long turn's hooks the search. It is only a hint, so it is checked.
  if (const Json record = memory.turn > 0 ? transcript.record_at(memory.turn) : Json();
      starts_turn(record, turn)) {
    return agent_of(record);
  }
  if (const std::optional<size_t> offset = find_turn(transcript, turn)) {
    memory.turn = static_cast<int64_t>(*offset);
    return agent_of(transcript.record_at(*offset));
  }
  // An earlier turn is reason enough to keep the limits, but not to lift them.
  const std::optional<std::string> earlier = latest_agent(transcript);
  return earlier == k_plan_agent ? earlier : std::nullopt;
}

std::string codex_chat_plan(const Transcript& transcript) {
  std::string plan;
  const auto found = transcript.find_last("\"Plan\"", [&](const Json& record) {
    const Json& item = member(member(record, "payload"), "item");
    plan = text_member(item, "text");
    return is_event(record, "item_completed") && text_member(item, "type") == "Plan";
  });
  return found ? plan : "";
}

std::string codex_fork_parent(const Transcript& transcript) {
  return text_member(member(transcript.record_at(0), "payload"), "forked_from_id");
}

}  // namespace planguard
