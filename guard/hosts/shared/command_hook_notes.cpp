#include "guard/hosts/shared/command_hook_notes.hpp"

#include "policy/base/error.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

/// The engine's own wait comes on top, and the answer is due within two seconds.
constexpr int k_total_wait_ms = 400;

}  // namespace

void SessionNotes::use_store(const std::function<void(Database&)>& work) {
  if (m_failed) {
    return;
  }
  try {
    if (!m_store) {
      m_store = open_store(StoreAccess::write, k_total_wait_ms);
    }
    work(*m_store);
  } catch (const Error&) {
    m_failed = true;
  }
}

std::optional<Session> SessionNotes::session() {
  std::optional<Session> found;
  use_store([&](Database& store) { found = find_session(store, m_session); });
  return found;
}

bool SessionNotes::is_planning() {
  const std::optional<Session> stored = session();
  return stored && stored->phase == Phase::planning;
}

std::string SessionNotes::get(std::string_view key) {
  std::string value;
  use_store([&](Database& store) { value = session_note(store, m_session, key).value_or(""); });
  return value;
}

bool SessionNotes::set(std::string_view key, const std::string& value) {
  bool changed = false;
  use_store([&](Database& store) {
    changed = set_session_note(store, m_session, key, value.empty() ? std::nullopt : std::optional(value));
  });
  return changed;
}

}  // namespace planguard
