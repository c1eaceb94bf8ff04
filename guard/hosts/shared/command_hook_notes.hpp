#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "watch/store/sessions.hpp"

namespace planguard {

/// What an adapter remembers of one session from hook to hook, each of which is a new process. The store is
/// opened at first use. An unusable one remembers nothing and is no error: the engine reports that.
class SessionNotes {
 public:
  explicit SessionNotes(std::string session) : m_session(std::move(session)) {}

  const std::string& id() const { return m_session; }
  std::optional<Session> session();
  bool is_planning();

  /// Empty if there is no such note.
  std::string get(std::string_view key);
  /// An empty value removes the note. Of several callers that set one new value, exactly one gets true.
  bool set(std::string_view key, const std::string& value);

  /// Runs `work` unless the store has failed, before or in it.
  void use_store(const std::function<void(Database&)>& work);
  /// For `Caller::store`. Once it has been taken, the next use opens another.
  std::optional<Database>* connection() { return &m_store; }
  bool failed() const { return m_failed; }

 private:
  std::string m_session;
  std::optional<Database> m_store;
  bool m_failed = false;
};

}  // namespace planguard
