#include "guard/hosts/recall.hpp"

#include "policy/base/error.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/store/pending_mode.hpp"
#include "watch/store/store.hpp"

namespace planguard {

namespace {

// Leaves time to answer within the two seconds that a hook may take.
constexpr int k_total_wait_ms = 1200;

}  // namespace

Database& Recall::store() {
  if (!m_problem.empty()) {
    throw Error(ErrorCode::storage, m_problem);
  }
  try {
    if (!m_store) {
      m_store = open_store(StoreAccess::write_if_current, k_total_wait_ms);
    }
  } catch (const Error& error) {
    m_problem = error.what();
    throw;
  }
  return *m_store;
}

void Recall::read(const std::function<void()>& reading) {
  try {
    reading();
  } catch (const Error&) {
    m_failed = true;
  }
}

HookMemory Recall::memory(const std::string& session) {
  HookMemory memory;
  std::optional<PendingMode> pending;
  // The note first: it is removed only after the store has taken it.
  read([&] { pending = find_pending_mode(session); });
  read([&] { memory = find_hook_memory(store(), session); });
  if (!m_stored_memory) {
    m_stored_memory = memory;
  }
  if (pending) {
    memory.agent = pending->by_tool ? pending->agent : "";
  }
  return memory;
}

std::optional<Session> Recall::session(const std::string& id) {
  std::optional<Session> found;
  std::optional<PendingMode> pending;
  read([&] { pending = find_pending_mode(id); });
  read([&] { found = find_session(store(), id); });
  if (pending) {
    catch_up(found ? *found : found.emplace(Session{.id = id}), *pending);
  }
  return found;
}

bool Recall::is_planning(const std::string& id) {
  const std::optional<Session> found = session(id);
  return found && found->planning;
}

std::vector<Session> Recall::sessions_with_plan_named(std::string_view file_name) {
  std::vector<Session> sessions;
  read([&] { sessions = planguard::sessions_with_plan_named(store(), file_name); });
  return sessions;
}

std::string Recall::latest_session_of(const std::string& process) {
  std::string session;
  read([&] { session = latest_session_of_process(store(), process); });
  return session;
}

Database Recall::take_store(std::string& problem) {
  Database taken = std::move(store());
  m_store.reset();
  try {
    return taken.writable() ? std::move(taken) : open_store(StoreAccess::write, k_total_wait_ms);
  } catch (const Error& error) {
    problem = error.what();
    // A store that could not be made would read as one that knows no session.
    if (!path_exists(store_path())) {
      throw;
    }
  }
  return taken;
}

}  // namespace planguard
