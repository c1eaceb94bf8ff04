#include "watch/store/pending_mode.hpp"

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/file_info.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

/// A digit for each flag, then the agent.
constexpr size_t k_mode_flags = 4;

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
  make_symbolic_link(pending_mode_path(session),
                     fmt::format("{:d}{:d}{:d}{:d}{}", mode.planning, mode.has_planned, mode.limited,
                                 mode.by_tool, mode.agent.substr(0, k_longest_agent)));
}

void remove_pending_mode(const std::string& session, const PendingMode& mode) {
  if (const auto noted = find_pending_mode(session);
      noted && mode.agent.starts_with(noted->agent) &&
      mode == PendingMode{mode.agent, noted->planning, noted->has_planned, noted->limited, noted->by_tool}) {
    remove_file(pending_mode_path(session));
  }
}

void catch_up(Session& session, const PendingMode& mode) {
  session.agent = mode.agent;
  if (mode.has_planned) {
    session.apply(session_event::ModeSeen{true});
  }
  session.apply(session_event::ModeSeen{mode.planning});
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
