#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/hosts/recall.hpp"
#include "guard/hosts/request.hpp"
#include "policy/rules/write_rules.hpp"
#include "watch/project/project.hpp"
#include "watch/store/plans.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {

/// One call from a host: the store, the project and the session, brought up to date with what the caller
/// says.
struct Visit {
  /// Absent if it cannot even be read.
  std::optional<Database> store;
  /// Why it cannot be read, or did not take this call's changes; else empty.
  std::string store_problem;
  /// Neither the store nor a note beside it holds the session's mode.
  bool mode_lost = false;
  /// Absent if the policy is broken, and `policy_problem` says why.
  std::optional<Project> project;
  std::string policy_problem;
  Session session;
  /// The nearest first.
  std::vector<Session> ancestors;
  /// Of `top()`, if its limits or the context needed a look at it.
  std::optional<Plan> plan;
  /// Why a plan that the host holds only in the chat is not in its file; else empty.
  std::string plan_problem;
  /// This call starts a turn.
  bool prompted = false;

  /// Those of `top()`.
  Limits limits;
  /// A broken store or policy leaves it open whether the caller plans.
  bool in_doubt = false;
  /// It has Plan's limits: a planning agent, a session that the gate holds, or a subagent of either at any
  /// depth. Also in doubt.
  bool limited = false;
  /// Because an ancestor is planning.
  bool under_planner = false;
  /// Because of the gate alone.
  bool held = false;

  Writer writer() const;
  /// Plans are folders, and `top()` is free to start one.
  bool may_start_folder() const;
  GateRules rules() const { return project ? GateRules::of(project->policy) : top().last_rules; }
  /// Reads the plan as it is now, records any handoff that this makes, and works the limits out again.
  void follow_plan_again();
  /// If the policy wants one and none is running.
  void start_watcher() const;
  /// The session itself, or a subagent's topmost ancestor.
  const Session& top() const { return ancestors.empty() ? session : ancestors.back(); }
  /// The store can say whose plan a file is, and has named this session's.
  bool knows_plan() const {
    return store && (store_problem.empty() || !session.parent.empty() || !session.plan_path.empty());
  }
  /// Its shell and its subagents can look its mode up.
  bool is_recorded() const { return knows_plan() && !mode_lost; }
};

/// Records a new session, a switch of agent and what follows from it, and with them `memory`. Writes nothing
/// when nothing changed. A store that takes no changes just now changes no verdict on a session that it
/// knows.
Visit begin_visit(const Caller& caller, Recall& recall, const std::optional<HookMemory>& memory);
Visit begin_visit(const Caller& caller);
/// For a tool call whose host did not say which session makes it.
Visit visit_without_session(const std::string& cwd);

/// The same without changing anything, for dry runs. A session that the store does not know has, in place of
/// a plan file, `plans.filename` as it is written. Throws if the policy is broken.
Visit preview_visit(const Caller& caller, const std::optional<std::string>& candidate_policy);

}  // namespace planguard
