#include "guard/app/overview/overview.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "guard/app/judge/past_verdicts.hpp"
#include "policy/base/error.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/session_files.hpp"
#include "watch/store/handoff_runs.hpp"
#include "watch/store/projects.hpp"
#include "watch/store/repositories.hpp"

namespace planguard {
namespace {

constexpr size_t k_most_denials = 4;
constexpr size_t k_most_verified = 3;
constexpr size_t k_latest_sessions = 6;
constexpr int64_t k_at_work_ms = int64_t{8} * 60 * 60 * 1000;

/// Runs one part of the overview, whose failure must neither hide the others nor pass unsaid.
template <typename Part>
void or_warn(Overview& overview, const Part& part) {
  try {
    part();
  } catch (const Error& error) {
    overview.list.warnings.emplace_back(error.what());
  }
}

std::vector<Session> sessions_of_repository(Database& store, const Project& project) {
  std::map<std::string, std::string> directories{{project.root, project.policy.plans_directory}};
  for (const KnownProject& other : projects_of_repository(store, find_repository(store, project.root))) {
    directories.try_emplace(other.root, other.plans_directory);
  }
  std::vector<Session> sessions;
  for (const auto& [root, directory] : directories) {
    for (Session& session : sessions_of_project(store, root)) {
      session.plan_path = plan_path_under(store, session, directory);
      sessions.push_back(std::move(session));
    }
    std::ranges::move(isolated_subagents_of_project(store, root), std::back_inserter(sessions));
  }
  std::ranges::stable_sort(sessions, std::greater(), &Session::updated);
  return sessions;
}

Workplace workplace_at(const std::string& folder) {
  if (!is_directory(folder)) {
    return {.top = folder, .removed = true};
  }
  const std::optional<Worktree> worktree = worktree_of(folder);
  return worktree ? Workplace{worktree->top, branch_of(*worktree), true} : Workplace{folder};
}

void add_sessions(Database& store, Overview& overview) {
  std::map<std::string, Workplace> places;
  std::set<std::string> worktrees_shown;
  std::map<std::string, GateRules> rules_by_root;
  const int64_t now = now_ms();
  for (Session& session : sessions_of_repository(store, overview.project)) {
    const std::string& folder = session.worktree.empty() ? session.root : session.worktree;
    const auto [place, is_new] = places.try_emplace(folder, Workplace{folder});
    if (is_new) {
      or_warn(overview, [&place = place->second] { place = workplace_at(place.top); });
    }
    SessionOverview entry{.place = place->second};
    if (!session.parent.empty() && entry.place.removed) {
      continue;
    }
    const bool leads_worktree = worktrees_shown.insert(entry.place.top).second;
    entry.is_current = overview.sessions.size() < k_latest_sessions ||
                       (!entry.place.removed && (leads_worktree || now - session.updated < k_at_work_ms));
    const std::vector<Session> ancestors = ancestors_of(store, session);
    const Session& top = ancestors.empty() ? session : ancestors.back();
    const auto [rules, is_new_root] = rules_by_root.try_emplace(top.root);
    if (is_new_root) {
      rules->second = gate_rules_of(store, top);
    }
    // The list has recorded every plan, unless the store is read-only; it names only one copy of each.
    const Plan plan = top.plan_path.empty() ? Plan() : observe_plan(store, top.plan_path);
    entry.limits = limits_of(store, top, plan, rules->second);
    if (session.parent.empty()) {
      entry.plan = plan.present ? std::optional(plan) : std::nullopt;
      entry.awaited = awaited_from_person(store, entry.limits, plan, rules->second);
    }
    entry.session = std::move(session);
    overview.sessions.push_back(std::move(entry));
  }
}

void add_work(Database& store, Overview& overview) {
  size_t verified = 0;
  for (SessionOverview& entry : overview.sessions) {
    const Session& session = entry.session;
    const bool has_built = entry.limits.stage == Stage::building || entry.limits.stage == Stage::finished;
    if (has_built && entry.is_current && entry.plan && entry.place.has_git && ++verified <= k_most_verified) {
      or_warn(overview, [&] {
        entry.work = verify_plan(store, plan_of_session(store, session.id),
                                 {.cwd = entry.place.top, .session = session.id});
      });
    }
  }
}

}  // namespace

Overview overview_of(Database& store, const Project& project, const ListProgress& on_progress) {
  Overview overview{project};
  overview.list = list_plans(store, project, false, on_progress);
  sort_latest_first(overview.list.plans);
  add_sessions(store, overview);
  add_work(store, overview);
  overview.denials =
      latest_verdicts({.denied_only = true, .roots = verdict_roots(store, project.root)}, k_most_denials);
  or_warn(overview, [&] { overview.unguarded = unguarded_worktrees(project.root); });
  overview.memory = memory_overview(store, project.root);
  overview.watcher = watcher_health();
  overview.unfinished_handoffs = runs_needing_attention(store).size();
  return overview;
}

}  // namespace planguard
