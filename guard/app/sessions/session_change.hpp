#pragma once

#include <optional>
#include <string>

#include "guard/app/sessions/visit.hpp"
#include "watch/store/pending_mode.hpp"

// What one call does to its session, and how that is kept. For this folder only.
namespace planguard {

/// It is applied to what the store held at first, and once more under the write lock to what it holds then,
/// so that a call running beside this one loses nothing.
struct SessionChange {
  const Caller& caller;
  int64_t time = 0;
  std::optional<PendingMode> pending;
  /// The session that it was forked from, with that one's plan, until the fork is recorded.
  std::optional<Session> origin;
  PlanFacts origin_plan;
  std::string root;
  std::string worktree;
  /// Null if it is broken.
  const Policy* policy = nullptr;

  Session applied_to(const std::optional<Session>& stored) const;
  bool plans_by_name(std::string_view agent) const;
};

/// Gives the visit's session its plan file, and saves whatever changed in it and in the hooks' memory. If it
/// throws, the visit names no plan that the store lacks.
void record_session(Visit& visit, const SessionChange& change, const std::optional<Session>& stored,
                    const HookMemory& stored_memory, const std::optional<HookMemory>& memory);

/// The note on a session's mode, from before the store is asked to take it until it has.
class ModeNote {
 public:
  explicit ModeNote(const SessionChange& change) : m_change(change), m_noted(change.pending) {}

  /// Returns whether the note now holds the visit's mode.
  bool write(const Visit& visit);
  void remove() const;

 private:
  const SessionChange& m_change;
  std::optional<PendingMode> m_noted;
};

}  // namespace planguard
