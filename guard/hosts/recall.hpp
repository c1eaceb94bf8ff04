#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "watch/store/hook_memory.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {

/// What an adapter may look up while it translates. Nothing is written, created or upgraded until the engine
/// takes the connection over. An unusable store knows nothing and sets `failed`, which is not the same as
/// "no".
class Recall {
 public:
  /// As earlier hooks left it.
  HookMemory memory(const std::string& session);
  /// With any change of mode that the store has yet to take.
  std::optional<Session> session(const std::string& id);
  bool is_planning(const std::string& id);
  std::vector<Session> sessions_with_plan_named(std::string_view file_name);
  std::string latest_session_of(const std::string& process);
  bool failed() const { return m_failed; }

  /// What the store itself holds of the session whose memory was first asked for.
  const HookMemory& stored_memory() const { return m_stored_memory ? *m_stored_memory : m_no_memory; }
  /// Writable if that is possible, else only readable, and `problem` says why. Throws if it is neither.
  Database take_store(std::string& problem);

 private:
  Database& store();
  void read(const std::function<void()>& reading);

  std::optional<Database> m_store;
  std::string m_problem;
  std::optional<HookMemory> m_stored_memory;
  HookMemory m_no_memory;
  bool m_failed = false;
};

}  // namespace planguard
