#include "watch/store/sessions.hpp"

#include <algorithm>

#include "policy/base/error.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/store/stored_fields.hpp"

namespace planguard {
namespace {

Session session_in(const Rows& row) {
  Session session{.id = row.text(0),
                  .root = row.text(1),
                  .parent = row.text(2),
                  .plan_path = row.text(3),
                  .worktree = row.text(5)};
  // A row that a repair could not read is no reason to lift a limit.
  read_stored_form(row.is_null(6) ? Json{{"has_planned", 1}} : parse_json_column(row.text(6), "a session"),
                   session);
  return session;
}

/// The latest first.
std::vector<Session> select_sessions(Database& store, std::string_view condition, std::string_view value) {
  std::vector<Session> sessions;
  Rows rows = store.query(fmt::format("SELECT * FROM sessions WHERE {}", condition), value);
  while (rows.next()) {
    sessions.push_back(session_in(rows));
  }
  std::ranges::stable_sort(sessions, std::greater(), &Session::updated);
  return sessions;
}

}  // namespace

void Session::take_plan(std::string path, PlanSource source, int64_t version) {
  plan_path = std::move(path);
  plan_source = source;
  edits = {version};
  chat.version = chat.unsaved = 0;
  briefing = {};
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
  store.run("INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?)", session.id, session.root,
            session.parent, session.plan_path, file_name_of(session.plan_path), session.worktree,
            json_text(stored_form(session)));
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

void forget_briefing(Database& store, const std::string& id) {
  if (find_session(store, id)) {
    change_session(store, id, [](Session& session) { session.briefing = {}; });
  }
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
  return select_sessions(store, "root = ? AND parent != '' AND worktree != ''", root);
}

std::vector<Session> sessions_of_project(Database& store, const std::string& root) {
  return select_sessions(store, "root = ? AND parent = ''", root);
}

std::vector<Session> sessions_changed_since(Database& store, int64_t time) {
  return select_sessions(store, "(parent = '' OR worktree != '') AND state ->> 'updated' >= CAST(? AS INT)",
                         std::to_string(time));
}

std::vector<Session> sessions_with_plan_named(Database& store, std::string_view file_name) {
  return select_sessions(store, "plan_name = ?", file_name);
}

}  // namespace planguard
