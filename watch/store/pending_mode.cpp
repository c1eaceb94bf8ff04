#include "watch/store/pending_mode.hpp"

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/file_info.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/store/store_file.hpp"

namespace planguard {
namespace {

/// A digit for each flag, then the agent.
constexpr size_t k_mode_flags = 4;

/// Keeps a note from being replaced between a remover's look at it and its removal. Whoever else holds that
/// lock for long is upgrading or repairing the store, and then nobody is removing a note.
std::optional<Fd> lock_notes() {
  constexpr int k_patience_ms = 100;
  try {
    return lock_store_folder(k_patience_ms);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string pending_mode_path(const std::string& session) {
  return fmt::format("{}/mode-{}", data_directory(), fingerprint(session));
}

}  // namespace

std::optional<PendingMode> find_pending_mode(const std::string& session) {
  const std::string path = pending_mode_path(session);
  std::string note;
  try {
    note = entry_info(path) ? read_link(path) : "";
  } catch (const Error&) {
    if (entry_info(path)) {
      note = read_link(path);  // Otherwise the store has just taken it.
    }
  }
  if (note.size() < k_mode_flags) {
    return std::nullopt;
  }
  return PendingMode{note.substr(k_mode_flags), note[0] != '0', note[1] != '0', note[2] != '0',
                     note[3] != '0'};
}

void note_pending_mode(const std::string& session, const PendingMode& mode) {
  constexpr size_t k_longest_agent = 1000;
  make_directories(data_directory(), 0700);
  const std::optional<Fd> lock = lock_notes();
  make_symbolic_link(pending_mode_path(session),
                     fmt::format("{:d}{:d}{:d}{:d}{}", mode.planning, mode.has_planned, mode.limited,
                                 mode.by_tool, mode.agent.substr(0, k_longest_agent)));
}

void remove_pending_mode(const std::string& session, const PendingMode& mode) {
  const std::optional<Fd> lock = lock_notes();
  if (const auto noted = lock ? find_pending_mode(session) : std::nullopt;
      noted && mode.agent.starts_with(noted->agent) &&
      mode == PendingMode{mode.agent, noted->planning, noted->has_planned, noted->limited, noted->by_tool}) {
    remove_file(pending_mode_path(session));
  }
}

void catch_up(Session& session, const PendingMode& mode, int64_t time) {
  session.agent = mode.agent;
  if (mode.has_planned) {
    session.see_mode(true, time);
  }
  session.see_mode(mode.planning, time);
}

std::optional<Session> current_session(Database& store, const std::string& id) {
  // The note first: it is removed only after the store has taken it.
  const std::optional<PendingMode> mode = find_pending_mode(id);
  std::optional<Session> session = find_session(store, id);
  if (mode) {
    catch_up(session ? *session : session.emplace(Session{.id = id}), *mode);
  }
  return session;
}

std::vector<Session> current_ancestors_of(Database& store, const Session& session) {
  std::vector<Session> ancestors = ancestors_of(store, session);
  for (Session& ancestor : ancestors) {
    if (const auto mode = find_pending_mode(ancestor.id)) {
      catch_up(ancestor, *mode);
    }
  }
  const std::string missing = (ancestors.empty() ? session : ancestors.back()).parent;
  if (const auto mode = missing.empty() ? std::nullopt : find_pending_mode(missing)) {
    // Who is above it is unknown, so whatever limited it stands for planning.
    Session& unrecorded = ancestors.emplace_back(Session{.id = missing});
    catch_up(unrecorded, {.agent = mode->agent, .planning = mode->limited});
  }
  return ancestors;
}

}  // namespace planguard
