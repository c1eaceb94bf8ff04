#include "guard/app/overview/overview.hpp"

#include <algorithm>
#include <map>

#include "guard/app/judge/past_verdicts.hpp"
#include "guard/app/plans/wording.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/session_plans.hpp"
#include "watch/plans/team/sharing.hpp"
#include "watch/store/handoff_runs.hpp"
#include "watch/store/projects.hpp"
#include "watch/store/repositories.hpp"
#include "watch/verify/snapshot.hpp"

namespace planguard {
namespace {

constexpr size_t k_most_denials = 4;
constexpr size_t k_most_verified = 3;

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

void add_work(Database& store, Overview& overview) {
  size_t verified = 0;
  for (SessionOverview& entry : overview.sessions) {
    const Session& session = entry.session;
    const bool has_built = entry.limits.stage == Stage::building || entry.limits.stage == Stage::finished;
    if (has_built && entry.plan && entry.place.has_git && ++verified <= k_most_verified) {
      or_warn(overview, [&] {
        entry.work = verify_plan(store, plan_of_session(store, session.id),
                                 {.cwd = entry.place.top, .session = session.id});
      });
    }
  }
}

void add_team_news(Overview& overview) {
  constexpr size_t k_most_plans = 6;
  size_t asked = 0;
  for (const Plan& plan : overview.list.plans) {
    if (plan.team.stamp.empty() || (!plan.is_open() && plan.team.problems.empty()) ||
        ++asked > k_most_plans) {
      continue;
    }
    TeamNews news{plan.name(), team_news(plan, overview.project.policy)};
    const std::string step =
        is_shared_with_team(overview.project, plan) ? what_to_commit(overview.project, plan) : "";
    for (const std::string_view line : split_lines(step)) {
      news.lines.emplace_back(line);
    }
    if (!news.lines.empty()) {
      overview.team.push_back(std::move(news));
    }
  }
}

Overview sessions_and_plans(Database& store, const Project& project, const ListProgress& on_progress) {
  Overview overview{project};
  overview.list = list_plans(store, project, false, on_progress);
  if (project.policy.team.uses_git()) {
    take_handoff_snapshots(store);  // The list may have been the first to read a teammate's yes.
  }
  sort_latest_first(overview.list.plans);
  overview.sessions =
      describe_sessions(store, sessions_of_repository(store, project), overview.list.warnings);
  return overview;
}

}  // namespace

Board board_of_repository(Database& store, const Project& project) {
  Overview overview = sessions_and_plans(store, project, nullptr);
  Board board = board_of(store, project, overview.sessions, overview.list.plans);
  std::ranges::move(overview.list.warnings, std::back_inserter(board.warnings));
  return board;
}

Overview overview_of(Database& store, const Project& project, const ListProgress& on_progress) {
  Overview overview = sessions_and_plans(store, project, on_progress);
  add_work(store, overview);
  add_team_news(overview);
  overview.board = board_of(store, project, overview.sessions, overview.list.plans);
  std::ranges::copy(overview.board.warnings, std::back_inserter(overview.list.warnings));
  overview.denials =
      latest_verdicts({.denied_only = true, .roots = verdict_roots(store, project.root)}, k_most_denials);
  or_warn(overview, [&] { overview.unguarded = unguarded_worktrees(project.root); });
  overview.memory = memory_overview(store, project.root);
  overview.watcher = watcher_health();
  overview.unfinished_handoffs = runs_needing_attention(store).size();
  return overview;
}

}  // namespace planguard
