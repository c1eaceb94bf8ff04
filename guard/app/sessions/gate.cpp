#include "guard/app/sessions/gate.hpp"

#include "guard/hosts/registry/registry.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/plans/handoff.hpp"

namespace planguard {
namespace {

std::string typed_for(const Session& session, std::string_view verb) {
  const std::string_view command = host_or_neutral(session.host).person_command;
  return command.empty() ? fmt::format("`planguard plans {} --session {}`", verb, shell_quoted(session.id))
                         : fmt::format("`{} {}`", command, verb);
}

}  // namespace

std::string approval_command(const Session& session) {
  return typed_for(session, "approve");
}

std::string release_command(const Session& session) {
  return typed_for(session, "release");
}

std::string awaited_by(const Session& session, const Policy& policy) {
  const std::string awaited =
      policy.handoff_require == HandoffRequirement::approved
          ? fmt::format("Its plan awaits the user's approval, which they give with {}.",
                        approval_command(session))
      : policy.handoff_require == HandoffRequirement::ready
          ? fmt::format("Its plan must be written and marked ready, or approved by the user with {}.",
                        approval_command(session))
          : "It awaits a written plan that is neither done nor rejected.";
  return is_held(session) ? fmt::format("{} To go on without a plan, the user types {}.", awaited,
                                        release_command(session))
                          : awaited;
}

std::string notice_for(const Session& session, const Plan& plan, const Policy& policy) {
  const bool needs_yes = policy.handoff_require == HandoffRequirement::approved && plan.is_open() &&
                         !plan.is_rejected() && !is_eligible(plan, policy);
  if (is_held(session)) {
    return plan.is_open()
               ? fmt::format("planguard: Build is held until the plan {} is approved. Type {}.",
                             printable(plan.name()), printable(approval_command(session)))
               : fmt::format("planguard: Build is held until it has a plan. To go on without one, type {}.",
                             printable(release_command(session)));
  }
  if (needs_yes && (session.phase == Phase::planning || session.phase == Phase::switched)) {
    return fmt::format("planguard: the plan {} is {}. To approve it, type {}.", printable(plan.name()),
                       plan.status == PlanStatus::ready ? "ready" : "written",
                       printable(approval_command(session)));
  }
  return "";
}

Session release_session(Database& store, const std::string& id) {
  const std::vector<Session> ancestors = ancestors_of(store, require_session(store, id));
  return change_session(store, ancestors.empty() ? id : ancestors.back().id,
                        [](Session& session) { session.apply(session_event::Released{}); });
}

}  // namespace planguard
