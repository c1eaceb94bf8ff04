#include "guard/app/plans/agent_plans.hpp"

#include <algorithm>

#include "guard/app/plans/writing.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/guarded_writes.hpp"
#include "watch/plans/plan_files.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/team/sharing.hpp"
#include "watch/store/own_edits.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {
namespace {

/// Whether the file is no session's plan, under this name or another, has never been one, and is not promised
/// to a session that has yet to write it.
bool is_shared(Database& store, const std::string& path) {
  const std::optional<Plan> plan = find_plan(store, path);
  return (!plan || plan->session.empty()) && !follow_links(path).hard_linked &&
         std::ranges::none_of(sessions_with_plan_named(store, file_name_of(path)),
                              [&](const Session& session) {
                                return session.plan_path == path || session.plan_source == PlanSource::policy;
                              });
}

bool is_own(Database& store, const Actor& agent, const std::string& path) {
  const std::optional<Session> session = find_session(store, agent.session);
  return session && session->plan_path == path;
}

std::string own_plan_path(Database& store, const Actor& agent) {
  const std::optional<Session> session = find_session(store, agent.session);
  if (!session || session->plan_path.empty()) {
    throw Error(ErrorCode::not_found,
                "this session has no plan file. A subagent reports to its parent instead");
  }
  return session->plan_path;
}

/// The session's own plan, or the shared plan of this name.
std::string own_or_shared_path(Database& store, const Actor& agent, const Project& project,
                               const std::string& name) {
  if (name.empty()) {
    return own_plan_path(store, agent);
  }
  std::string path = shared_plan_path(project, name);
  if (!is_own(store, agent, path) && !is_shared(store, path)) {
    throw Error(ErrorCode::denied, fmt::format("\"{}\" is another session's plan. Leave out the name to "
                                               "reach your own; plan_list shows those that you can read",
                                               name));
  }
  return path;
}

/// Such a plan lies wherever its host put it, under any name.
std::optional<std::string> approved_plan_named(Database& store, const Project& project,
                                               const std::string& name) {
  std::vector<Plan> plans = search_plans(store, project, {.status = PlanStatus::approved}).plans;
  sort_latest_first(plans);
  const auto found = std::ranges::find(plans, name, &Plan::name);
  return found == plans.end() ? std::nullopt : std::optional(found->path);
}

void refuse_subagent(const Actor& agent) {
  if (agent.is_subagent) {
    throw Error(ErrorCode::denied,
                "a subagent cannot change its parent's plan. Report to the parent instead");
  }
}

Plan written_plan(const Observation& seen) {
  if (!seen.problem.empty()) {
    throw Error(ErrorCode::invalid_argument, seen.problem);
  }
  if (!seen.plan.present) {
    throw Error(ErrorCode::not_found, "that plan has not been written. plan_write creates it");
  }
  return seen.plan;
}

/// A host may run a batch of calls side by side, and "ready" is meant for the text that the batch writes.
void await_own_write(Database& store, const Actor& agent) {
  constexpr auto k_patience = Milliseconds(1500);
  constexpr auto k_pause = Milliseconds(20);
  for (const Instant deadline = instant_now() + k_patience; instant_now() < deadline; sleep_for(k_pause)) {
    const Plan plan = record_plan(store, own_plan_path(store, agent)).plan;
    const int64_t versions = plan.version - require_session(store, agent.session).edits.seen_version;
    if (plan.present && !plan.blank && own_edits_of(agent.session) <= versions) {
      return;
    }
  }
}

}  // namespace

std::vector<Plan> list_plans_for_agent(Database& store, const Project& project) {
  std::vector<Plan> plans = list_plans(store, project, false).plans;
  std::erase_if(plans, [&](const Plan& plan) {
    return plan.status != PlanStatus::approved && !is_shared(store, plan.path);
  });
  return plans;
}

PlanText read_plan_for_agent(Database& store, const Actor& agent, const Project& project,
                             const std::string& name) {
  const auto approved = name.empty() ? std::nullopt : approved_plan_named(store, project, name);
  const Plan plan = written_plan(
      record_plan(store, approved ? *approved : own_or_shared_path(store, agent, project, name)));
  return {plan, current_text(store, plan)};
}

Plan write_plan_for_agent(Database& store, const Actor& agent, const Project& project,
                          const std::string& name, const std::string& content,
                          std::optional<int64_t> expected_version) {
  const std::string path = own_or_shared_path(store, agent, project, name);
  PlanWrite write{
      .content = content, .expected_version = expected_version, .writer = {.session = agent.session}};
  if (is_own(store, agent, path)) {
    refuse_subagent(agent);
  } else {
    write.expected_version = expected_version.value_or(0);
  }
  std::ranges::for_each(files_to_write(path, text_as_written(path, content)), agent.check_write);
  try {
    Plan plan = write_plan(store, project, path, write);
    follow_up_handoffs(store, project);
    return plan;
  } catch (const VersionConflict& conflict) {
    throw Error(
        ErrorCode::conflict,
        fmt::format("version conflict: the plan is at version {}, not {}, so nothing was written. Read it, "
                    "merge your change, and pass that version as expected_version (0 for a new plan)",
                    conflict.current_version, conflict.expected_version));
  }
}

PlanTarget own_plan_of_agent(Database& store, const Actor& agent, const Project& project) {
  return {project, written_plan(record_plan(store, own_plan_path(store, agent))).path};
}

Plan mark_plan_ready(Database& store, const Actor& agent, const Project& project) {
  refuse_subagent(agent);
  await_own_write(store, agent);
  // The look is part of the change, or an approval that came between the two would be lost.
  Plan marked = change_plan(store, {project, own_plan_path(store, agent)}, [&](LockedPlan& locked) {
    const Plan plan = written_plan(locked.seen);
    return plan.status == PlanStatus::draft ? mark_plan(locked, PlanStatus::ready, plan.version) : plan;
  });
  if (marked.status == PlanStatus::ready) {
    share_status(store, project, marked, "");
  }
  return marked;
}

}  // namespace planguard
