#include "guard/app/sessions/session_update.hpp"

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/editing.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/record.hpp"
#include "watch/plans/seeding.hpp"
#include "watch/plans/session_plan.hpp"
#include "watch/store/projects.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_forked_note = "forked-from";
constexpr std::string_view k_host_plan_note = "host-plan";

std::string new_plan_path(Database& store, const Policy& policy, const Caller& caller) {
  const int64_t created = caller.created.value_or(now_ms());
  const bool needs_date = contains(policy.plan_filename, "{date}");
  const PlanNaming naming{caller.session, created, needs_date ? local_time(created).substr(0, 10) : "",
                          caller.slug, caller.prompt};
  return unused_plan_path(store, policy.plans_directory, policy.plan_filename, naming);
}

std::string text_of_plan(Database& store, const std::string& path) {
  const Plan plan = path.empty() ? Plan{} : record_plan(store, path).plan;
  return plan.present ? current_text(store, plan) : "";
}

/// The host's own name for the plan, if the session has yet to take it. A plan that the user adopted outranks
/// it.
std::optional<std::string> host_plan_to_adopt(Database& store, const Session& session, const Caller& caller) {
  if (caller.host_plan_file.empty() || caller.host_plan_file == session.plan_path) {
    return std::nullopt;
  }
  const std::string named = normal_path(join_path(caller.cwd, caller.host_plan_file));
  const std::string path = join_path(real_path(parent_of(named)), file_name_of(named));
  const bool user_adopted =
      session.pinned && session_note(store, session.id, k_host_plan_note) != session.plan_path;
  const bool taken = !sessions_with_plan(store, path).empty();
  return user_adopted || taken || !path.ends_with(".md") ? std::nullopt : std::optional(path);
}

/// Moves the session's plan to where the policy, or the host, now puts it.
void place_plan(Database& store, const Project& project, Session& session, const Caller& caller,
                bool host_chose_folder) {
  if (const auto adopted = host_plan_to_adopt(store, session, caller)) {
    session.plan_path = *adopted;
    session.pinned = true;
  } else if (!caller.host_plans_directory.empty() && !session.plan_path.empty() &&
             !was_written(store, session.plan_path)) {
    session.plan_path = join_path(project.policy.plans_directory, file_name_of(session.plan_path));
    session.pinned = host_chose_folder;
  } else {
    session.plan_path = plan_path_under(store, session, project.policy.plans_directory);
  }
}

void inherit_from_fork(Database& store, Session& session, const Caller& caller) {
  Transaction transaction(store);
  const auto origin = find_session(store, caller.forked_from);
  if (set_session_note(store, session.id, k_forked_note, caller.forked_from) && origin) {
    if (session.phase == Phase::never_planned && origin->phase != Phase::never_planned) {
      session.phase = Phase::switched;
      save_session(store, session);
    }
    seed_plan(store, session.plan_path, text_of_plan(store, origin->plan_path));
  }
  transaction.commit();
}

void save_changes(Visit& visit, const Caller& caller, const std::optional<Session>& stored,
                  bool host_chose_folder) {
  Database& store = *visit.store;
  Session& session = visit.session;
  Transaction transaction(store);
  // Another call of this session may have got here first. Its plan name and its handoff stand, and so does
  // its mode unless this call states one.
  if (const auto latest = find_session(store, session.id); latest && latest != stored) {
    if (!latest->plan_path.empty() && (!stored || latest->plan_path != stored->plan_path)) {
      session.plan_path = latest->plan_path;
      session.pinned = latest->pinned;
    }
    if (!caller.agent) {
      session.agent = latest->agent;
      visit.planning = visit.planning || latest->phase == Phase::planning;
    }
    if (!caller.agent || (session.phase != Phase::planning && latest->phase != Phase::planning)) {
      session.phase = latest->phase;
    }
  }
  if (visit.project && session.parent.empty() && session.plan_path.empty()) {
    session.plan_path = new_plan_path(store, visit.project->policy, caller);
    session.pinned = host_chose_folder;
  }
  session.updated = now_ms();
  save_session(store, session);
  if (stored && !caller.host_plan_file.empty() && stored->plan_path != session.plan_path) {
    seed_plan(store, session.plan_path, text_of_plan(store, stored->plan_path));
  }
  if (!caller.host_plan_file.empty() &&
      file_name_of(caller.host_plan_file) == file_name_of(session.plan_path)) {
    set_session_note(store, session.id, k_host_plan_note, session.plan_path);
  }
  transaction.commit();
}

/// A subagent's call may be the first that planguard hears of its parent.
void record_unknown_parent(Visit& visit, const Caller& caller) {
  Transaction transaction(*visit.store);
  if (!find_session(*visit.store, caller.parent)) {
    save_session(*visit.store, {.id = caller.parent,
                                .host = caller.host,
                                .root = visit.session.root,
                                .agent = lowercase(*caller.parent_agent),
                                .phase = visit.under_planner ? Phase::planning : Phase::never_planned,
                                .updated = now_ms()});
  }
  transaction.commit();
}

}  // namespace

Session session_after(const std::optional<Session>& stored, const Caller& caller) {
  Session session = stored.value_or(Session{.id = caller.session});
  session.host = session.host.empty() ? caller.host : session.host;
  if (!caller.parent.empty() && caller.parent != caller.session) {
    session.parent = caller.parent;
    session.plan_path.clear();
  }
  session.agent = lowercase(trim(caller.agent.value_or(session.agent)));
  if (session.agent.empty()) {
    session.agent = "build";
  }
  return session;
}

void record_session(Visit& visit, const Caller& caller, const std::optional<Session>& stored) {
  Database& store = *visit.store;
  Session& session = visit.session;
  if (!caller.parent.empty() && caller.parent_agent && visit.ancestors.empty()) {
    record_unknown_parent(visit, caller);
  }
  const bool has_plan = visit.project && session.parent.empty();
  bool host_chose_folder = false;
  if (has_plan) {
    register_project(store, *visit.project);
    if (std::string& directory = visit.project->policy.plans_directory;
        !caller.host_plans_directory.empty()) {
      const std::string chosen = real_path(caller.host_plans_directory);
      host_chose_folder = chosen != directory;
      directory = chosen;
    }
    place_plan(store, *visit.project, session, caller, host_chose_folder);
  }
  const bool has_switched = stored && stored->phase == Phase::planning && session.phase != Phase::planning;
  if (session != stored || (has_plan && session.plan_path.empty())) {
    save_changes(visit, caller, stored, host_chose_folder);
  }
  if (!has_plan) {
    return;
  }
  if (!caller.forked_from.empty() && !session_note(store, session.id, k_forked_note)) {
    inherit_from_fork(store, session, caller);
  }
  if (session.phase == Phase::switched && !caller.chat_plan.empty()) {
    save_chat_plan(store, session, caller.chat_plan);
  }
  if (!caller.continued_plan.empty() && record_plan(store, caller.continued_plan).plan.present) {
    adopt_plan(store, *visit.project, caller.continued_plan, session.id);
    session = require_session(store, session.id);
  }
  if (has_switched) {
    Plan plan = record_plan(store, session.plan_path).plan;
    settle_handoff(store, visit.project->policy, session, plan);
  }
}

}  // namespace planguard
