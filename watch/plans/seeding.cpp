#include "watch/plans/seeding.hpp"

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"

#include "watch/os/file.hpp"
#include "watch/plans/record.hpp"
#include "watch/plans/session_plan.hpp"
#include "watch/plans/status.hpp"

namespace planguard {
namespace {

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
  const Observation seen = record_plan(store, session.plan_path);
  const auto saved =
      session.chat_version > 0 ? find_revision(store, seen.plan, session.chat_version) : std::nullopt;
  if (!saved || saved == text || !seen.problem.empty()) {
    return false;
  }
  return !seen.plan.present || has_essence_of(seen.plan, *saved);
}

}  // namespace

void seed_plan(Database& store, const std::string& path, const std::string& text) {
  if (!was_written(store, path) && try_to_write(path, text, IfExists::fail)) {
    record_plan(store, path);
  }
}

void save_chat_plan(Database& store, Session& session, const std::string& text) {
  const bool is_first = !was_written(store, session.plan_path);
  if ((is_first || holds_older_chat_plan(store, session, text)) &&
      try_to_write(session.plan_path, text, is_first ? IfExists::fail : IfExists::replace)) {
    const int64_t version = record_plan(store, session.plan_path).plan.version;
    session = change_session(store, session.id, [&](Session& latest) {
      latest.chat_version = version;
      latest.edits = {version};
    });
  }
}

void put_plan_back(Database& store, const std::string& path) {
  if (const std::optional<Plan> plan = find_plan(store, path)) {
    write_atomically(path, revision_text(store, *plan, plan->version), IfExists::fail);
  }
}

}  // namespace planguard
