#include "guard/app/sessions/shell_limits.hpp"

#include <algorithm>

#include "policy/base/error.hpp"
#include "watch/os/clock.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/team/hearing.hpp"
#include "watch/store/pending_mode.hpp"
#include "watch/store/projects.hpp"
#include "watch/store/store.hpp"

namespace planguard {
namespace {

constexpr int k_mode_wait_ms = 1500;
constexpr auto k_mode_retry_time = std::chrono::milliseconds(400);

/// The hook's count stands while the policy is broken. A plan that it has never counted has no team.
void hear_team_if_readable(Database& store, const std::string& root, Plan& plan) try {
  if (!plan.team.stamp.empty()) {
    hear_team(store, load_known_project(store, root), plan, k_hooks_patience_for_team);
  }
} catch (const Error& error) {
  if (error.code() != ErrorCode::invalid_policy) {
    throw;
  }
}

std::optional<SessionMode> read_mode(const std::string& id) {
  Database store = open_store(StoreAccess::read, k_mode_wait_ms);
  const auto session = current_session(store, id);
  if (!session) {
    return std::nullopt;
  }
  const auto ancestors = current_ancestors_of(store, *session);
  const Session& top = ancestors.empty() ? *session : ancestors.back();
  const GateRules rules = gate_rules_of(store, top);
  Plan plan = plan_matters(top, rules) && !top.plan_path.empty() ? follow_plan(store, top.plan_path).plan
                                                                 : Plan{.path = top.plan_path};
  hear_team_if_readable(store, top.root, plan);
  const Limits limits = limits_of(store, top, plan, rules);
  const bool plans = session->planning || std::ranges::any_of(ancestors, &Session::planning);
  return SessionMode{top.root, plan.path,   session->host, session->agent, plans || limits.held,
                     top.id,   limits.scope};
}

}  // namespace

std::optional<SessionMode> session_mode(const std::string& id) {
  // The hook has just left its note if the store took no changes, and it alone saw the whole call.
  const std::optional<PendingMode> noted = find_pending_mode(id);
  const Instant deadline = instant_now() + k_mode_retry_time;
  for (auto pause = Milliseconds(1);; pause *= 2) {
    try {
      std::optional<SessionMode> mode = read_mode(id);
      if (mode && noted) {
        mode->limited = noted->limited;
      }
      return mode;
    } catch (const Error&) {
      if (noted) {
        return SessionMode{.agent = noted->agent, .limited = noted->limited, .top = id};
      }
      // A reader that writes nothing fails for a moment whenever a writer makes or removes the store's log.
      if (instant_now() >= deadline) {
        throw;
      }
    }
    sleep_for(pause);
  }
}

}  // namespace planguard
