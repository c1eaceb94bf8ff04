#include "guard/app/sessions/visit.hpp"

#include <algorithm>

#include "guard/app/sessions/folder_taking.hpp"
#include "guard/app/sessions/gate_wording.hpp"
#include "guard/app/sessions/session_change.hpp"
#include "guard/sandbox/scratch/layers.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/daemon/control.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/session_plans.hpp"
#include "watch/plans/team/hearing.hpp"
#include "watch/store/pending_mode.hpp"
#include "watch/store/repositories.hpp"
#include "watch/store/store.hpp"
#include "watch/store/whereabouts.hpp"
#include "watch/verify/snapshot.hpp"

namespace planguard {
namespace {

/// Runs `work`, and says whether the store let it.
template <typename Work>
bool try_store(Visit& visit, const Work& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    visit.store_problem = visit.store_problem.empty() ? error.what() : visit.store_problem;
    return false;
  }
}

/// A session keeps its first root, unless the project has been moved away from under it.
std::string root_of_visit(Visit& visit, const Caller& caller, std::optional<Session>& stored) {
  const std::string& known = stored ? stored->root : visit.top().root;
  if (is_directory(known)) {
    return known;
  }
  std::string root =
      find_project_root(caller.project_directory.empty() ? caller.cwd : caller.project_directory);
  if (stored && visit.store_problem.empty()) {
    try_store(visit, [&] {
      find_repository(*visit.store, root);
      stored = find_session(*visit.store, caller.session);
    });
  }
  return stored && is_directory(stored->root) ? stored->root : root;
}

/// Starts a visit with what the store, which `open` gives it, and the notes beside it know. Returns the
/// stored session.
template <typename Open>
std::optional<Session> look_up(Visit& visit, SessionChange& change, const Open& open) {
  const Caller& caller = change.caller;
  std::optional<Session> stored;
  const bool is_readable = try_store(visit, [&] {
    // The note first: it is removed only after the store has taken it.
    change.pending = find_pending_mode(caller.session);
    visit.store = open();
    stored = find_session(*visit.store, caller.session);
    visit.ancestors = current_ancestors_of(*visit.store, change.applied_to(stored));
    if (!caller.forked_from.empty() && (!stored || stored->forked_from.empty())) {
      change.origin = current_session(*visit.store, caller.forked_from);
    }
    if (change.origin && !change.origin->plan_path.empty()) {
      change.origin_plan =
          facts_for(*visit.store, *change.origin, observe_plan(*visit.store, change.origin->plan_path));
    }
  });
  if (!is_readable) {
    visit.store.reset();
  }
  change.root = root_of_visit(visit, caller, stored);
  return stored;
}

std::string other_worktree(const Project& project, const std::string& cwd) {
  const auto worktree = project.worktree && cwd != project.root ? worktree_of(real_path(cwd)) : std::nullopt;
  return worktree && worktree->top != project.top && worktree->common_dir == project.worktree->common_dir
             ? worktree->top
             : "";
}

/// Whether the caller plans by another's mode, or may.
void see_who_plans(Visit& visit, const SessionChange& change, bool is_known) {
  const Caller& caller = change.caller;
  const Session& session = visit.session;
  const auto is_planner = [&](const Session& other) {
    return other.planning || change.plans_by_name(other.agent);
  };
  visit.under_planner = std::ranges::any_of(visit.ancestors, is_planner) ||
                        (caller.parent_agent && change.plans_by_name(*caller.parent_agent));
  // Only the policy says which agents plan. Only the store knows a mode that the host does not show, a
  // subagent's ancestors, and whether the gate is open.
  const bool mode_is_unknown = !caller.agent && !is_known && !change.pending && !caller.session.empty();
  visit.in_doubt = (!visit.project && session.agent != "build") ||
                   (!visit.store &&
                    (mode_is_unknown || !session.parent.empty() || visit.rules().gate != HandoffGate::off));
}

void apply_call(Visit& visit, SessionChange& change, const std::optional<Session>& stored) {
  if (visit.project) {
    change.policy = &visit.project->policy;
    change.worktree = other_worktree(*visit.project, change.caller.cwd);
  }
  visit.session = change.applied_to(stored);
  visit.prompted = visit.session.turn != (stored ? stored->turn : "");
  see_who_plans(visit, change, stored.has_value());
}

/// Where it cannot be read, the limits are those for a plan that is gone.
void observe_top_plan(Visit& visit) {
  const std::string& path = visit.top().plan_path;
  visit.plan.reset();
  try_store(visit, [&] {
    Plan plan =
        visit.store->writable() ? observe_plan(*visit.store, path) : follow_plan(*visit.store, path).plan;
    if (visit.project) {
      hear_team(*visit.store, *visit.project, plan, k_hooks_patience_for_team, Hearing::only_observed);
    }
    visit.plan = std::move(plan);
  });
}

/// A fork goes on under its origin's handoff, which a teammate's reject of that plan ends.
void hear_origins_team(Visit& visit, const Plan& own) {
  const auto& handoff = visit.top().handoff;
  if (visit.project->policy.team.uses_git() && handoff && handoff->at.plan != own.id) {
    std::vector<Plan> origins = copies_of_plan(*visit.store, handoff->at.plan);
    hear_teams(*visit.store, *visit.project, origins, k_hooks_patience_for_team);
  }
}

void settle_top_plan(Visit& visit) {
  Database& store = *visit.store;
  Session top = visit.top();
  Observation found = follow_plan(store, top.plan_path);
  // Whoever else has the plan, this session builds it.
  found.plan.session =
      found.plan.team.assumes_no_builder && found.plan.session.empty() ? top.id : found.plan.session;
  hear_origins_team(visit, found.plan);
  const bool has_heard = hear_team(store, *visit.project, found.plan, k_hooks_patience_for_team);
  // Recording a change settles the plan's sessions, and following a rename moves them.
  if (has_heard || found.change != Observation::Change::none || found.plan.path != top.plan_path) {
    top = find_session(store, top.id).value_or(top);
  }
  settle_handoff(store, visit.project->policy, top, found.plan, visit.prompted);
  if (top.handoff && (!visit.top().handoff || visit.top().handoff->at != top.handoff->at ||
                      visit.top().handoff->course != top.handoff->course)) {
    take_handoff_snapshots(store);
  }
  visit.plan = std::move(found.plan);
  // An ancestor stays as its note has it.
  if (visit.ancestors.empty()) {
    visit.session = std::move(top);
  }
}

void read_top_plan(Visit& visit, bool records) {
  if (!visit.store || visit.top().plan_path.empty()) {
    return;
  }
  if (!records || !visit.project || !visit.store_problem.empty() ||
      !try_store(visit, [&] { settle_top_plan(visit); })) {
    observe_top_plan(visit);
  }
}

void decide_limits(Visit& visit) {
  PlanFacts facts;
  if (visit.plan) {
    try_store(visit, [&] { facts = facts_for(*visit.store, visit.top(), *visit.plan); });
  }
  visit.limits = visit.session.id.empty()
                     ? Limits()
                     : limits_of(facts_of_top(visit.top()), facts, visit.rules(), visit.prompted);
  const bool plans = visit.session.planning || visit.under_planner || visit.in_doubt;
  visit.held = !plans && visit.limits.held;
  visit.limited = plans || visit.held;
}

void work_out_limits(Visit& visit, bool records) {
  if (plan_matters(visit.top(), visit.rules())) {
    read_top_plan(visit, records);
  }
  decide_limits(visit);
}

}  // namespace

bool Visit::may_start_folder() const {
  if (!project || project->policy.plan_layout != PlanLayout::folder || top().plan_path.empty()) {
    return false;
  }
  // Otherwise a second change would be built under the yes to the first.
  const bool needs_yes = rules().gate != HandoffGate::off && rules().require == HandoffRequirement::approved;
  if (needs_yes && limits.stage == Stage::building && !limits.scope && !limited) {
    return true;
  }
  return may_take_another_plan(limits, rules()) &&
         (plan && plan->present ? plan->status == PlanStatus::done : is_surely_absent(top().plan_path));
}

Writer Visit::writer() const {
  Writer writer{session.agent, limited, session.plan_path};
  if (!project) {
    return writer;
  }
  writer.may_start_folder = (session.parent.empty() || !limited) && may_start_folder();
  // Its folder may have been replaced by a link since the plan was named.
  if (std::string& file = writer.plan_file;
      !file.empty() && parent_of(file) != project->policy.plans_directory) {
    file = join_path(real_path(parent_of(file)), file_name_of(file));
  }
  if (held) {
    writer.held = awaited_by(top(), limits, rules());
    // Clearing a box would open the gate again.
    writer.plan_is_closed =
        limits.obstacle == Obstacle::done && rules().require == HandoffRequirement::approved;
  } else if (limits.scope) {
    writer.scope = std::make_shared<WriteScope>(*limits.scope, top().plan_path, project->root, project->home);
  }
  return writer;
}

void Visit::follow_plan_again() {
  read_top_plan(*this, true);
  decide_limits(*this);
}

void Visit::start_watcher() const {
  if (store_problem.empty() && store && project && project->policy.watch_autostart) {
    start_watcher_if_absent();
  }
}

Visit begin_visit(const Caller& caller, Recall& recall, const std::optional<HookMemory>& memory) {
  Visit visit;
  SessionChange change{caller, now_ms()};
  const std::optional<Session> stored =
      look_up(visit, change, [&] { return recall.take_store(visit.store_problem); });
  try {
    visit.project =
        visit.store_problem.empty() ? load_project_and_cache(change.root) : load_project(change.root);
  } catch (const Error& error) {
    visit.policy_problem = error.what();
  }
  apply_call(visit, change, stored);

  ModeNote note(change);
  const bool switches = visit.session.planning != (stored && stored->planning) ||
                        visit.session.has_planned != (stored && stored->has_planned) ||
                        (memory && memory->agent != recall.stored_memory().agent);
  if (switches) {
    work_out_limits(visit, false);
    note.write(visit);
    visit.plan.reset();
  }
  const bool is_stored = visit.store_problem.empty() && try_store(visit, [&] {
                           record_session(visit, change, stored, recall.stored_memory(), memory);
                           note.remove();
                         });
  work_out_limits(visit, true);
  if (is_stored && visit.top().command_time > 0) {
    try_store(visit, [&] { take_folder_made_by_shell(visit); });
  }
  if (stored && stored->planning && !visit.limited) {
    drop_scratch(caller.session);
  }
  visit.mode_lost = !is_stored && !note.write(visit) && (!stored || switches || !visit.store);
  return visit;
}

Visit begin_visit(const Caller& caller) {
  Recall recall;
  return begin_visit(caller, recall, std::nullopt);
}

Visit visit_without_session(const std::string& cwd) {
  Visit visit;
  visit.store = open_store(StoreAccess::write);
  visit.session.root = find_project_root(cwd);
  try {
    visit.project = load_project(visit.session.root);
  } catch (const Error& error) {
    visit.policy_problem = error.what();
  }
  return visit;
}

Visit preview_visit(const Caller& caller, const std::optional<std::string>& candidate_policy) {
  static constexpr int k_store_wait_ms = 1200;
  Visit visit;
  SessionChange change{caller, now_ms()};
  const std::optional<Session> stored =
      look_up(visit, change, [] { return open_store(StoreAccess::read, k_store_wait_ms); });
  if (!visit.store && !caller.session.empty()) {
    throw Error(ErrorCode::storage, visit.store_problem);
  }
  visit.project = load_project(change.root, candidate_policy);
  apply_call(visit, change, stored);
  const Policy& policy = visit.project->policy;
  std::string& path = visit.session.plan_path;
  const bool leaves_finished_plan = !path.empty() && visit.session.planning && stored && !stored->planning &&
                                    observe_plan(*visit.store, path).status == PlanStatus::done;
  if (!path.empty() && !leaves_finished_plan) {
    path = plan_path_under(*visit.store, visit.session, policy.plans_directory);
  }
  work_out_limits(visit, false);
  if (visit.session.parent.empty() && (path.empty() || leaves_finished_plan)) {
    path = join_path(policy.plans_directory, plan_name_under(policy.plan_layout, policy.plan_filename));
  } else if (visit.plan && visit.ancestors.empty()) {
    path = visit.plan->path;
  }
  return visit;
}

}  // namespace planguard
