#include "guard/app/sessions/visit.hpp"

#include <algorithm>

#include "guard/app/sessions/gate.hpp"
#include "guard/app/sessions/mode_note.hpp"
#include "guard/app/sessions/session_update.hpp"
#include "guard/sandbox/scratch/layers.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/daemon/control.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/record.hpp"
#include "watch/plans/session_plan.hpp"
#include "watch/store/repositories.hpp"
#include "watch/store/store.hpp"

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
    if (!caller.forked_from.empty()) {
      change.origin = current_session(*visit.store, caller.forked_from);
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

void use_policy(Visit& visit, SessionChange& change, const std::optional<Session>& stored) {
  if (visit.project) {
    change.policy = &visit.project->policy;
    change.worktree = other_worktree(*visit.project, change.caller.cwd);
    if (!visit.ancestors.empty()) {
      visit.ancestors.back().apply(session_event::GateSeen{change.policy->handoff_gate});
    }
    if (change.origin) {
      change.origin->apply(session_event::GateSeen{change.policy->handoff_gate});
    }
  }
  visit.session = change.applied_to(stored);
}

/// Whether the caller has Plan's limits, and why.
void decide_limits(Visit& visit, const SessionChange& change, bool is_known) {
  const Caller& caller = change.caller;
  const Session& session = visit.session;
  const auto is_planner = [&](const Session& other) {
    return other.phase == Phase::planning || change.plans_by_name(other.agent);
  };
  visit.under_planner = std::ranges::any_of(visit.ancestors, is_planner) ||
                        (caller.parent_agent && change.plans_by_name(*caller.parent_agent));
  const HandoffGate gate = visit.project ? visit.project->policy.handoff_gate : session.gate;
  // Only the policy says which agents plan. Only the store knows a mode that the host does not show, a
  // subagent's ancestors, and whether the gate is open.
  const bool mode_is_unknown = !caller.agent && !is_known && !change.pending && !caller.session.empty();
  const bool in_doubt =
      (!visit.project && session.agent != "build") ||
      (!visit.store && (mode_is_unknown || !session.parent.empty() || gate != HandoffGate::off));
  const bool plans = session.phase == Phase::planning || visit.under_planner || in_doubt;
  const bool has_unknown_top = !visit.top().parent.empty();
  visit.held = !plans && !caller.session.empty() &&
               (has_unknown_top ? gate == HandoffGate::all : is_held(visit.top()));
  visit.planning = plans || visit.held;
}

/// What the session's plan does to it, where that cannot be recorded.
void foresee_handoff(Visit& visit) {
  Session& session = visit.session;
  if (visit.store && visit.project && !session.plan_path.empty() && session.phase != Phase::planning) {
    try_store(visit, [&] {
      session =
          session_after_plan(session, observe_plan(*visit.store, session.plan_path), visit.project->policy);
    });
  }
}

}  // namespace

Writer Visit::writer() const {
  Writer writer{session.agent, planning, session.plan_path};
  if (!project) {
    return writer;
  }
  // Its folder may have been replaced by a link since the plan was named.
  if (std::string& plan = writer.plan_file;
      !plan.empty() && parent_of(plan) != project->policy.plans_directory) {
    plan = join_path(real_path(parent_of(plan)), file_name_of(plan));
  }
  if (held) {
    writer.held = awaited_by(top(), project->policy);
  } else if (top().scope) {
    writer.scope = std::make_shared<WriteScope>(*top().scope, top().plan_path, project->root, project->home);
  }
  return writer;
}

void Visit::start_watcher() const {
  if (store_problem.empty() && store && project && project->policy.watch_autostart) {
    start_watcher_if_absent();
  }
}

Visit begin_visit(const Caller& caller, Recall& recall, const std::optional<HookMemory>& memory) {
  Visit visit;
  SessionChange change{caller};
  const std::optional<Session> stored =
      look_up(visit, change, [&] { return recall.take_store(visit.store_problem); });
  try {
    visit.project =
        visit.store_problem.empty() ? load_project_and_cache(change.root) : load_project(change.root);
  } catch (const Error& error) {
    visit.policy_problem = error.what();
  }
  use_policy(visit, change, stored);
  decide_limits(visit, change, stored.has_value());

  ModeNote note(change, stored);
  const bool switches = visit.session.phase != (stored ? stored->phase : Phase::never_planned) ||
                        (memory && memory->agent != recall.stored_memory().agent);
  if (switches) {
    note.write(visit);
  }
  const bool is_stored = visit.store_problem.empty() && try_store(visit, [&] {
                           record_session(visit, change, stored, recall.stored_memory(), memory);
                           note.remove();
                         });
  if (!is_stored) {
    foresee_handoff(visit);
  }
  decide_limits(visit, change, stored.has_value());
  if (stored && is_limited(*stored) && !visit.planning) {
    drop_scratch(caller.session);
  }
  visit.mode_lost = !is_stored && !note.write(visit) && (!stored || switches || !visit.store);
  return visit;
}

Visit begin_visit(const Caller& caller) {
  Recall recall;
  return begin_visit(caller, recall, std::nullopt);
}

Visit preview_visit(const Caller& caller, const std::optional<std::string>& candidate_policy) {
  static constexpr int k_store_wait_ms = 1200;
  Visit visit;
  SessionChange change{caller};
  const std::optional<Session> stored =
      look_up(visit, change, [] { return open_store(StoreAccess::read, k_store_wait_ms); });
  if (!visit.store && !caller.session.empty()) {
    throw Error(ErrorCode::storage, visit.store_problem);
  }
  visit.project = load_project(change.root, candidate_policy);
  use_policy(visit, change, stored);
  const Policy& policy = visit.project->policy;
  if (!visit.session.plan_path.empty()) {
    visit.session.plan_path = plan_path_under(*visit.store, visit.session, policy.plans_directory);
    foresee_handoff(visit);
  } else if (visit.session.parent.empty()) {
    visit.session.plan_path = join_path(policy.plans_directory, policy.plan_filename);
  }
  decide_limits(visit, change, stored.has_value());
  return visit;
}

}  // namespace planguard
