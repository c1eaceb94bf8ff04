#pragma once

#include <optional>
#include <string>
#include <vector>

#include "watch/os/clock.hpp"
#include "watch/store/sessions.hpp"

// A change of mode is noted beside the store before it goes in, and the note is removed afterwards. So it
// counts even if the store is locked, full or damaged, or the hook is killed. The note is the target of a
// symbolic link, which needs no lock and no free block, and is replaced in one step.
namespace planguard {

struct PendingMode {
  std::string agent;
  bool planning = false;
  /// It has planned since the store last heard of it.
  bool has_planned = false;
  /// It has Plan's limits, for whatever reason.
  bool limited = false;
  /// A tool switched to the agent, on a host that shows no mode.
  bool by_tool = false;

  bool operator==(const PendingMode&) const = default;
};

/// Throws where it cannot tell.
std::optional<PendingMode> find_pending_mode(const std::string& session);
void note_pending_mode(const std::string& session, const PendingMode& mode);
/// Leaves a note that has been replaced by another meanwhile.
void remove_pending_mode(const std::string& session, const PendingMode& mode);

/// Brings a stored session, or a new one, to where its note says that it is.
void catch_up(Session& session, const PendingMode& mode, int64_t time = now_ms());

/// As `find_session`, caught up. It may be one that only a note knows.
std::optional<Session> current_session(Database& store, const std::string& id);

/// As `ancestors_of`, each caught up. One that only a note knows ends the list.
std::vector<Session> current_ancestors_of(Database& store, const Session& session);

}  // namespace planguard
