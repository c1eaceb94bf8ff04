#include "guard/hosts/shared/command_hook_context.hpp"

#include "guard/hosts/shared/command_hook.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

/// Fingerprints of what the model was last told.
constexpr std::string_view k_reminder_note = "delivered.reminder";
constexpr std::string_view k_briefing_note = "delivered.briefing";
/// Set from a SessionStart to the next event, so that a second hook for one start is not taken for another.
constexpr std::string_view k_start_note = "delivered.start";

void forget_deliveries(SessionNotes& notes) {
  notes.set(k_reminder_note, "");
  notes.set(k_briefing_note, "");
}

void note_start(const std::string& source, SessionNotes& notes) {
  notes.use_store([&](Database& store) {
    Transaction transaction(store);
    if (notes.set(k_start_note, "from " + source)) {
      forget_deliveries(notes);
    }
    transaction.commit();
  });
}

}  // namespace

bool is_session_start(const Json& payload) {
  return text_member(payload, "hook_event_name") == "SessionStart";
}

ContextAnswer context_for(const Json& payload, const Caller& caller) {
  return is_one_of(text_member(payload, "source"), {"startup", "clear"})
             ? answer_opening(caller)
             : answer_context(caller, is_session_start(payload));
}

HookReply deliver_context(const Json& payload, ContextAnswer context, SessionNotes& notes) {
  const std::string& event = text_member(payload, "hook_event_name");
  if (is_session_start(payload)) {
    note_start(text_member(payload, "source"), notes);
  } else {
    notes.set(k_start_note, "");
  }

  const bool after_tool = payload.contains("tool_name");
  const auto keep_if_new = [&](std::string& text, std::string_view note) {
    const bool changed = notes.set(note, text.empty() ? "" : fingerprint(text));
    // With no store to tell what is new, once a prompt is often enough.
    if (notes.failed() ? after_tool : !changed) {
      text.clear();
    }
  };
  keep_if_new(context.reminder, k_reminder_note);
  keep_if_new(context.briefing, k_briefing_note);
  return context_reply(event, context.text());
}

std::string note_compaction(const Caller& caller, SessionNotes& notes) {
  notes.set(k_start_note, "");
  forget_deliveries(notes);
  return answer_compact(caller);
}

}  // namespace planguard
