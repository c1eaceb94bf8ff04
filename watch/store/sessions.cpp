#include "watch/store/sessions.hpp"

#include <algorithm>
#include <array>

#include "policy/base/error.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

constexpr std::array<std::string_view, 5> k_phases{"never-planned", "planning", "switched", "handed-off",
                                                   "finished"};

Phase phase_named(std::string_view name) {
  const auto* const found = std::find(k_phases.begin(), k_phases.end(), name);
  return found == k_phases.end() ? Phase::planning : static_cast<Phase>(found - k_phases.begin());
}

std::vector<Session> select_sessions(Database& store, std::string_view condition, std::string_view value) {
  std::vector<Session> sessions;
  Rows rows = store.query(
      fmt::format(
          "SELECT id, host, root, parent, agent, phase, plan_path, pinned, updated FROM sessions WHERE {}",
          condition),
      value);
  while (rows.next()) {
    sessions.push_back({rows.text(0), rows.text(1), rows.text(2), rows.text(3), rows.text(4),
                        phase_named(rows.text(5)), rows.text(6), rows.integer(7) != 0, rows.integer(8)});
  }
  return sessions;
}

}  // namespace

std::optional<Session> find_session(Database& store, const std::string& id) {
  std::vector<Session> found = select_sessions(store, "id = ?", id);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

Session require_session(Database& store, const std::string& id) {
  auto session = find_session(store, id);
  if (!session) {
    throw Error(ErrorCode::not_found,
                fmt::format("there is no session \"{}\". `planguard status` lists this project's", id));
  }
  return *session;
}

void save_session(Database& store, const Session& session) {
  store.run("INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", session.id, session.host,
            session.root, session.parent, session.agent, k_phases[static_cast<size_t>(session.phase)],
            session.plan_path, file_name_of(session.plan_path), session.pinned, session.updated);
}

std::vector<Session> ancestors_of(Database& store, const Session& session) {
  std::vector<Session> ancestors;
  for (std::string id = session.parent; !id.empty(); id = ancestors.back().parent) {
    const auto is_next = [&](const Session& seen) { return seen.id == id; };
    auto parent = is_next(session) || std::any_of(ancestors.begin(), ancestors.end(), is_next)
                      ? std::nullopt
                      : find_session(store, id);
    if (!parent) {
      break;
    }
    if (ancestors.size() == k_max_nesting) {
      throw Error(ErrorCode::limit, fmt::format("subagents nest deeper than the limit of {}", k_max_nesting));
    }
    ancestors.push_back(std::move(*parent));
  }
  return ancestors;
}

std::vector<Session> sessions_of_project(Database& store, const std::string& root) {
  return select_sessions(store, "root = ? AND parent = '' ORDER BY updated DESC", root);
}

std::vector<Session> sessions_with_plan_named(Database& store, std::string_view file_name) {
  return select_sessions(store, "plan_name = ? ORDER BY updated DESC", file_name);
}

std::optional<std::string> session_note(Database& store, const std::string& session, std::string_view key) {
  Rows rows = store.query("SELECT value FROM notes WHERE session = ? AND key = ?", session, key);
  return rows.next() ? std::optional(rows.text(0)) : std::nullopt;
}

bool set_session_note(Database& store, const std::string& session, std::string_view key,
                      const std::optional<std::string>& value) {
  if (session_note(store, session, key) == value) {
    return false;
  }
  if (!value) {
    return store.run("DELETE FROM notes WHERE session = ? AND key = ?", session, key) > 0;
  }
  return store.run(
             "INSERT INTO notes VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET value = ?3 WHERE value IS NOT "
             "?3",
             session, key, *value) > 0;
}

}  // namespace planguard
