#include "guard/app/overview/overview.hpp"

#include <algorithm>
#include <map>

#include "guard/app/plans/reading.hpp"
#include "guard/app/plans/wording.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/plans/session_plan.hpp"
#include "watch/store/handoff_runs.hpp"

namespace planguard {
namespace {

std::vector<LoggedVerdict> recent_denials(const Project& project) {
  constexpr size_t k_most = 4;
  std::vector<LoggedVerdict> denials;
  visit_verdicts({.root = project.root, .denied_only = true}, [&](LoggedVerdict&& verdict) {
    denials.insert(denials.begin(), std::move(verdict));
    return denials.size() < k_most;
  });
  return denials;
}

}  // namespace

Overview overview_of(Database& store, const Project& project, const ListProgress& on_progress) {
  Overview overview{project};
  overview.list = list_plans(store, project, false, on_progress);
  sort_latest_first(overview.list.plans);
  std::map<std::string_view, const Plan*> plans;
  for (const Plan& plan : overview.list.plans) {
    plans.emplace(plan.path, &plan);
  }
  for (Session& session : sessions_of_project(store, project.root)) {
    session.plan_path = plan_path_under(store, session, project.policy.plans_directory);
    const auto found = plans.find(session.plan_path);
    overview.sessions.push_back(
        {session, found == plans.end() ? std::nullopt : std::optional(*found->second)});
  }
  overview.denials = recent_denials(project);
  overview.watcher = watcher_health();
  overview.unfinished_handoffs = runs_needing_attention(store).size();
  return overview;
}

std::string_view mode_of(const Session& session) {
  return session.phase == Phase::planning ? "planning" : "building";
}

std::string session_status_text(Database& store, const std::string& session_id) {
  const Session session = require_session(store, session_id);
  const Plan plan = plan_at(store, plan_of_session(store, session_id));
  return fmt::format(
      "This session is {}. {}", mode_of(session),
      plan.version == 0 ? "It has no plan yet." : "Plan " + printable(plan_summary(plan)) + ".");
}

}  // namespace planguard
