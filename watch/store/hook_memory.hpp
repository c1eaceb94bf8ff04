#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "watch/store/database.hpp"

namespace planguard {

/// What one session's hooks, each a new process, pass on to the next. It can exist before the session does.
struct HookMemory {
  /// Fingerprints of what the model, and the person, were last told.
  std::string reminder;
  std::string briefing;
  std::string notice;
  /// Set from a start to the next event, so that a second hook for one start is not taken for another.
  std::string start;
  /// A fingerprint of the transcript's path, since a session can move to another file.
  std::string transcript;
  /// The plan file that the host last named.
  std::string named_plan;
  /// The agent that a tool has switched to, on a host that shows no mode.
  std::string agent;
  /// The running host whose latest session this is.
  std::string process;
  /// A fingerprint of the summary that last replaced the history.
  std::string summary;
  /// The plan file that the host is about to delete.
  std::string doomed_plan;
  /// A fingerprint of the plan that the host's approval dialog is showing.
  std::string dialog;
  /// Offsets in the transcript: how far it has been searched, and where the current turn starts.
  int64_t searched = 0;
  int64_t turn = 0;
  bool forked = false;
  /// A hook has waited for the transcript to name the plan.
  bool waited = false;
  /// From a cleared context until the transcript shows what the new session began with.
  bool cleared = false;

  bool operator==(const HookMemory&) const = default;
};

HookMemory find_hook_memory(Database& store, const std::string& session);

/// Writes only the fields that differ, so that hooks running side by side keep each other's changes.
void save_hook_memory(Database& store, const std::string& session, const HookMemory& before,
                      const HookMemory& after);

/// Empty if that host has none.
std::string latest_session_of_process(Database& store, const std::string& process);

/// Returns its id, which is never 0, and drops those that were last kept over a day ago.
int64_t keep_briefing(Database& store, const std::string& text);

std::optional<std::string> find_briefing(Database& store, int64_t id);

}  // namespace planguard
