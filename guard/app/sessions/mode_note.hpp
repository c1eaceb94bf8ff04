#pragma once

#include <optional>

#include "guard/app/sessions/session_change.hpp"
#include "guard/app/sessions/visit.hpp"
#include "watch/store/pending_mode.hpp"

namespace planguard {

/// The note on a session's mode, from before the store is asked to take it until it has.
class ModeNote {
 public:
  ModeNote(const SessionChange& change, const std::optional<Session>& stored)
      : m_caller(change.caller), m_before(stored.value_or(Session())), m_noted(change.pending) {}

  /// Returns whether the note now holds the visit's mode.
  bool write(const Visit& visit);
  void remove() const;

 private:
  const Caller& m_caller;
  Session m_before;
  std::optional<PendingMode> m_noted;
};

}  // namespace planguard
