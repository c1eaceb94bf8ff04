#include "watch/memory/touched_files.hpp"

#include <algorithm>
#include <set>

#include "policy/base/path.hpp"
#include "watch/os/links.hpp"
#include "watch/store/sessions.hpp"
#include "watch/store/verdict_log.hpp"

namespace planguard {
namespace {

/// Processes append to the log at once, so its times are only nearly in order.
constexpr int64_t k_disorder_ms = 5000;

std::vector<std::string> with_subagents(Database& store, const std::string& session) {
  std::vector<std::string> family;
  Rows rows = store.query(
      "WITH RECURSIVE family(id) AS (VALUES(?) UNION SELECT sessions.id FROM sessions JOIN family"
      " ON sessions.parent = family.id) SELECT id FROM family",
      session);
  while (rows.next()) {
    family.push_back(rows.text(0));
  }
  return family;
}

}  // namespace

std::vector<std::string> files_touched_since(Database& store, const std::string& session, int64_t since) {
  const Session owner = find_session(store, session).value_or(Session{});
  std::vector<std::string> newest_first;
  visit_verdicts({.sessions = with_subagents(store, session)}, [&](LoggedVerdict&& verdict) {
    if (verdict.allowed && verdict.kind == "write" && verdict.time >= since) {
      newest_first.insert(newest_first.end(), verdict.paths.rbegin(), verdict.paths.rend());
    }
    return verdict.time >= since - k_disorder_ms;
  });

  std::vector<std::string> files;
  std::set<std::string> seen;
  std::reverse(newest_first.begin(), newest_first.end());
  for (const std::string& logged : newest_first) {
    const std::string path = normal_path(logged);
    // Only the handoff may tell Build where the plan is.
    const bool is_plan = file_name_of(path) == file_name_of(owner.plan_path) &&
                         (path == owner.plan_path || real_path(path) == owner.plan_path);
    if (!is_plan && seen.insert(path).second) {
      const bool in_project = !owner.root.empty() && is_within(path, owner.root);
      files.emplace_back(in_project ? path_below(path, owner.root) : path);
    }
  }
  return files;
}

}  // namespace planguard
