#pragma once

#include <optional>
#include <string>

#include "guard/hosts/request.hpp"
#include "policy/plans/plan_name.hpp"
#include "watch/project/project.hpp"
#include "watch/store/plans.hpp"
#include "watch/store/sessions.hpp"

// Which file is a top-level session's plan.
namespace planguard {

/// The steps of one call, in their order.
class PlanAssignment {
 public:
  /// Where the host refuses `plans.directory`, this puts the host's own folder into the project's policy.
  PlanAssignment(Database& store, Project& project, const Caller& caller);

  /// The session returns to Plan, and its plan is done. It gets a new one.
  void leave_finished(const Plan& plan);
  /// Moves the session's plan to where the policy, or the host, now puts it. Writes nothing.
  void place(Session& session) const;
  /// Call it under the write lock.
  void name_new_plan(Session& session) const;

  // These come once the session is stored, outside the lock.

  /// Copies the text of a fork's origin, or of the file that the session had before its host named one.
  void bring_text(const Session& session, const std::optional<Session>& stored,
                  const std::optional<Session>& origin) const;
  /// Returns why a plan that the host holds only in the chat is still not in its file, or nothing.
  std::string save_from_chat(Session& session) const;
  /// Takes up the plan that the host continues, or that the prompt names.
  void take_named_plan(Session& session) const;

 private:
  std::string hosts_plan() const;
  bool is_to_take_hosts_plan(const Session& session, const std::string& path) const;
  PlanNaming naming() const;

  Database& m_store;
  Project& m_project;
  const Caller& m_caller;
  bool m_in_hosts_folder = false;
  std::optional<Plan> m_finished;
};

/// Under `access: directory`, a planner whose own file is unwritten takes the first new plan that it writes.
void take_first_written_plan(Database& store, Session& session, const std::string& path);

}  // namespace planguard
