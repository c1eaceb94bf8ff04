#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/hosts/request.hpp"
#include "policy/rules/write_rules.hpp"
#include "watch/project/project.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {

/// One call from a host: the store, the project and the session, brought up to date with what the caller
/// says.
struct Visit {
  /// Absent if unusable, and `store_problem` says why.
  std::optional<Database> store;
  std::string store_problem;
  /// Absent if the policy is broken, and `policy_problem` says why.
  std::optional<Project> project;
  std::string policy_problem;
  Session session;
  /// The nearest first.
  std::vector<Session> ancestors;
  /// A planning agent, or a subagent of one at any depth. Also where a broken store or policy leaves that in
  /// doubt.
  bool planning = false;
  /// Planning because an ancestor is.
  bool under_planner = false;

  Writer writer() const;
  /// If the policy wants one and none is running.
  void start_watcher() const;
  /// The session itself, or a subagent's topmost ancestor.
  const Session& top() const { return ancestors.empty() ? session : ancestors.back(); }
};

/// Records a new session, a switch of agent and what follows from it. Writes nothing when nothing changed.
Visit begin_visit(const Caller& caller);

/// The same without changing anything, for dry runs. A session that the store does not know has, in place of
/// a plan file, `plans.filename` as it is written. Throws if the policy is broken.
Visit preview_visit(const Caller& caller, const std::optional<std::string>& candidate_policy);

}  // namespace planguard
