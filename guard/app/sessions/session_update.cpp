#include "guard/app/sessions/session_update.hpp"

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/memory/checkpoint_store.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/editing.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/record.hpp"
#include "watch/plans/seeding.hpp"
#include "watch/plans/session_plan.hpp"
#include "watch/store/projects.hpp"
#include "watch/verify/snapshot.hpp"

namespace planguard {
namespace {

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
  const bool user_adopted = session.pinned && !session.named_by_host;
  const bool taken = !sessions_with_plan(store, path).empty();
  return user_adopted || taken || !path.ends_with(".md") ? std::nullopt : std::optional(path);
}

/// A host's own folder takes only letters, digits, "_" and "-" before the ".md". A pattern keeps its braces.
std::string plain_plan_name(std::string_view name) {
  std::string stem(name.substr(0, name.rfind(".md")));
  std::ranges::replace_if(
      stem,
      [](unsigned char letter) {
        return std::isalnum(letter) == 0 && letter != '_' && letter != '{' && letter != '}';
      },
      '-');
  return stem + ".md";
}

/// Moves the session's plan to where the policy, or the host, now puts it.
void place_plan(Database& store, const Policy& policy, Session& session, const Caller& caller,
                bool host_chose_folder) {
  if (const auto adopted = host_plan_to_adopt(store, session, caller)) {
    session.plan_path = *adopted;
    session.pinned = session.named_by_host = true;
  } else if (!caller.host_plans_directory.empty() && !session.plan_path.empty() &&
             !was_written(store, session.plan_path)) {
    const std::string name(file_name_of(session.plan_path));
    session.plan_path = join_path(policy.plans_directory, host_chose_folder ? plain_plan_name(name) : name);
    session.pinned = host_chose_folder;
  } else {
    session.plan_path = plan_path_under(store, session, policy.plans_directory);
  }
}

/// Returns whether that is another folder than the policy's.
bool use_hosts_folder(Policy& policy, const Caller& caller) {
  if (caller.host_plans_directory.empty()) {
    return false;
  }
  const std::string chosen = real_path(caller.host_plans_directory);
  if (std::exchange(policy.plans_directory, chosen) == chosen) {
    return false;
  }
  policy.plan_filename = plain_plan_name(policy.plan_filename);
  return true;
}

/// Copies and takes over the plans that this call has brought, outside the lock.
void bring_plans(Visit& visit, const SessionChange& change, const std::optional<Session>& stored) {
  Database& store = *visit.store;
  Session& session = visit.session;
  const Caller& caller = change.caller;
  if (stored && session.named_by_host && stored->plan_path != session.plan_path) {
    seed_plan(store, session.plan_path, text_of_plan(store, stored->plan_path));
  }
  if (change.origin && (!stored || stored->forked_from.empty())) {
    seed_plan(store, session.plan_path, text_of_plan(store, change.origin->plan_path));
  }
  if (session.phase == Phase::switched && !caller.chat_plan.empty()) {
    save_chat_plan(store, session, caller.chat_plan);
  }
  if (const Plan plan =
          caller.continued_plan.empty() ? Plan() : record_plan(store, caller.continued_plan).plan;
      plan.present) {
    carry_checkpoint(store, plan.session, session.id);
    adopt_plan(store, *visit.project, caller.continued_plan, session.id);
    session = require_session(store, session.id);
  }
}

/// An approval settles its sessions itself. A plan that only has to be written can open the gate unseen.
bool may_be_due_a_handoff(const Visit& visit, const SessionChange& change,
                          const std::optional<Session>& stored) {
  const Session& session = visit.session;
  const bool has_changed =
      !stored || change.pending || stored->phase != session.phase || stored->gate != session.gate;
  return (has_changed && (session.phase == Phase::switched || is_held(session))) ||
         (is_held(session) && change.policy->handoff_require != HandoffRequirement::approved);
}

/// A subagent's call may be the first that planguard hears of its parent.
void record_unknown_parent(Visit& visit, const Caller& caller) {
  Transaction transaction(*visit.store);
  if (!find_session(*visit.store, caller.parent)) {
    Session parent{.id = caller.parent,
                   .host = caller.host,
                   .root = visit.session.root,
                   .agent = lowercase(*caller.parent_agent),
                   .updated = now_ms()};
    parent.apply(session_event::ModeSeen{visit.under_planner});
    save_session(*visit.store, parent);
  }
  transaction.commit();
}

}  // namespace

Plan settle_plan(Visit& visit) {
  Session& session = visit.session;
  const Phase before = session.phase;
  Plan plan = follow_plan(*visit.store, session.plan_path).plan;
  // Recording a change settles the plan's sessions, and following a rename moves them.
  session = require_session(*visit.store, session.id);
  settle_handoff(*visit.store, visit.project->policy, session, plan);
  if (session.phase == Phase::handed_off && before != Phase::handed_off) {
    take_handoff_snapshots(*visit.store);
  }
  return plan;
}

void record_session(Visit& visit, const SessionChange& change, const std::optional<Session>& stored,
                    const HookMemory& stored_memory, const std::optional<HookMemory>& memory) {
  Database& store = *visit.store;
  const Caller& caller = change.caller;
  if (!caller.parent.empty() && caller.parent_agent && visit.ancestors.empty()) {
    record_unknown_parent(visit, caller);
  }
  const bool has_plan = visit.project && visit.session.parent.empty();
  bool host_chose_folder = false;
  if (has_plan) {
    register_project(store, *visit.project);
    host_chose_folder = use_hosts_folder(visit.project->policy, caller);
  }
  const auto placed = [&](Session session) {
    if (has_plan) {
      place_plan(store, visit.project->policy, session, caller, host_chose_folder);
    }
    return session;
  };

  // Whether ticks finish a plan depends on who made them, so those made so far are recorded first.
  if (has_plan && stored && !stored->plan_path.empty() &&
      (stored->phase == Phase::planning) != (visit.session.phase == Phase::planning)) {
    record_plan(store, stored->plan_path);
  }
  const bool lacks_plan = has_plan && visit.session.plan_path.empty();
  if (placed(visit.session) != stored || lacks_plan || (memory && memory != stored_memory)) {
    Transaction transaction(store);
    const std::optional<Session> latest = find_session(store, caller.session);
    Session session = placed(change.applied_to(latest));
    if (has_plan && session.plan_path.empty()) {
      session.plan_path = new_plan_path(store, visit.project->policy, caller);
      session.pinned = host_chose_folder;
    }
    if (session != latest) {
      session.updated = now_ms();
      save_session(store, session);
    }
    save_hook_memory(store, session.id, stored_memory, memory.value_or(stored_memory));
    transaction.commit();
    visit.session = std::move(session);
  }
  if (has_plan) {
    bring_plans(visit, change, stored);
    if (may_be_due_a_handoff(visit, change, stored)) {
      settle_plan(visit);
    }
  }
}

}  // namespace planguard
