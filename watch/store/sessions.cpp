#include "watch/store/sessions.hpp"

#include <algorithm>

#include "policy/base/error.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

/// A number that this release does not know is no reason to lift a limit.
Phase phase_numbered(int64_t number) {
  return number < 0 || number > static_cast<int64_t>(Phase::superseded) ? Phase::planning
                                                                        : static_cast<Phase>(number);
}

Session session_in(const Rows& row) {
  Session session{.id = row.text(0),
                  .host = row.text(1),
                  .root = row.text(2),
                  .parent = row.text(3),
                  .agent = row.text(4),
                  .plan_path = row.text(10),
                  .pinned = row.integer(12) != 0,
                  .named_by_host = row.integer(13) != 0,
                  .forked_from = row.text(14),
                  .chat_version = row.integer(16),
                  .edits = {row.integer(17), row.integer(18)},
                  .briefing = row.integer(19),
                  .updated = row.integer(20),
                  .worktree = row.text(21)};
  static_cast<SessionState&>(session) = {phase_numbered(row.integer(5)),
                                         static_cast<HandoffGate>(row.integer(6)), row.integer(7) != 0,
                                         row.integer(8), row.integer(9) != 0};
  if (!row.is_null(15)) {
    session.scope = parse_json(row.text(15), "a session's write scope").texts();
  }
  return session;
}

std::vector<Session> select_sessions(Database& store, std::string_view condition, std::string_view value) {
  std::vector<Session> sessions;
  Rows rows = store.query(fmt::format("SELECT * FROM sessions WHERE {}", condition), value);
  while (rows.next()) {
    sessions.push_back(session_in(rows));
  }
  return sessions;
}

}  // namespace

void Session::apply(const SessionEvent& event) {
  const SessionState after = next(*this, event);
  // A scope outlasts the plan's last tick, or Build could tick its way out of it.
  if (after.phase == Phase::planning || (after.phase == Phase::switched && phase != Phase::switched) ||
      std::holds_alternative<session_event::Released>(event)) {
    scope.reset();
  }
  static_cast<SessionState&>(*this) = after;
}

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
  store.run(
      "INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
      "?, ?)",
      session.id, session.host, session.root, session.parent, session.agent,
      static_cast<int64_t>(session.phase), static_cast<int64_t>(session.gate), session.released,
      session.built_version, session.resumed, session.plan_path, file_name_of(session.plan_path),
      session.pinned, session.named_by_host, session.forked_from,
      session.scope ? std::optional(json_text(*session.scope)) : std::nullopt, session.chat_version,
      session.edits.seen_version, session.edits.foreign_version, session.briefing, session.updated,
      session.worktree);
}

Session change_session(Database& store, const std::string& id, const std::function<void(Session&)>& change) {
  Transaction transaction(store);
  const Session before = require_session(store, id);
  Session session = before;
  change(session);
  if (session != before) {
    save_session(store, session);
  }
  transaction.commit();
  return session;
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

std::vector<Session> isolated_subagents_of_project(Database& store, const std::string& root) {
  return select_sessions(store, "root = ? AND parent != '' AND worktree != '' ORDER BY updated DESC", root);
}

std::vector<Session> sessions_of_project(Database& store, const std::string& root) {
  return select_sessions(store, "root = ? AND parent = '' ORDER BY updated DESC", root);
}

std::vector<Session> sessions_with_plan_named(Database& store, std::string_view file_name) {
  return select_sessions(store, "plan_name = ? ORDER BY updated DESC", file_name);
}

}  // namespace planguard
