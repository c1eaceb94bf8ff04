#include "watch/plans/seeding.hpp"

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "policy/plans/markdown.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/record.hpp"
#include "watch/plans/session_plan.hpp"

namespace planguard {
namespace {

/// The version that was last saved from the chat.
constexpr std::string_view k_chat_plan_note = "chat-plan";

bool try_to_write(const std::string& path, const std::string& text, IfExists if_exists) {
  try {
    return !trim(text).empty() && write_atomically(path, text, if_exists);
  } catch (const Error&) {
    return false;
  }
}

/// Whether the file holds nothing but an earlier plan from the chat, which Build would otherwise be told to
/// follow.
bool holds_older_chat_plan(Database& store, const Session& session, const std::string& text) {
  const auto version = parse_integer(session_note(store, session.id, k_chat_plan_note).value_or(""));
  const Observation seen = record_plan(store, session.plan_path);
  const auto saved = version ? find_revision(store, seen.plan, *version) : std::nullopt;
  if (!saved || saved == text || !seen.problem.empty()) {
    return false;
  }
  const std::string present = seen.plan.present ? current_text(store, seen.plan) : *saved;
  return differs_only_in_ticks(*saved, present, outline_of(present));
}

}  // namespace

void seed_plan(Database& store, const std::string& path, const std::string& text) {
  if (!was_written(store, path) && try_to_write(path, text, IfExists::fail)) {
    record_plan(store, path);
  }
}

void save_chat_plan(Database& store, const Session& session, const std::string& text) {
  Transaction transaction(store);
  const bool is_first = !was_written(store, session.plan_path);
  if ((is_first || holds_older_chat_plan(store, session, text)) &&
      try_to_write(session.plan_path, text, is_first ? IfExists::fail : IfExists::replace)) {
    set_session_note(store, session.id, k_chat_plan_note,
                     fmt::format("{}", record_plan(store, session.plan_path).plan.version));
  }
  transaction.commit();
}

}  // namespace planguard
