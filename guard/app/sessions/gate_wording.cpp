#include "guard/app/sessions/gate_wording.hpp"

#include "guard/hosts/registry/registry.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "policy/rules/plan_places.hpp"

namespace planguard {
namespace {

std::string command_to_use_plan(const Session& session) {
  return command_for(session, "use " + shell_quoted(Plan{.path = session.plan_path}.name()));
}

/// What follows "the plan awaits" for the person.
std::string how_team_approves(const Session& session, const TeamFacts& team) {
  return team.needs_others
             ? fmt::format("{}. Commit and push the plan, and pull once that is done", team.awaited)
             : fmt::format("{}. To approve it yourself, type {}", team.awaited,
                           command_for(session, "approve"));
}

std::string obstacle_for_model(const Session& session, const Limits& limits, GateRules rules) {
  const Obstacle obstacle = limits.obstacle;
  const std::string approve = command_for(session, "approve");
  if (obstacle == Obstacle::unapproved && !limits.team.awaited.empty()) {
    return fmt::format(
        "Its plan awaits {}. {}", limits.team.awaited,
        limits.team.needs_others
            ? "The user's own approval does not count: they push the plan for review, and pull the answer."
            : fmt::format("The user can approve it with {}.", approve));
  }
  if (obstacle == Obstacle::rejected && limits.team.needs_others) {
    return fmt::format("A reviewer rejected its plan, so it needs a revised plan, and then {}.",
                       limits.team.awaited);
  }
  const std::string next_step = rules.require == HandoffRequirement::approved
                                    ? fmt::format(", which the user then approves with {}", approve)
                                : rules.require == HandoffRequirement::ready ? " and marked ready"
                                                                             : "";
  switch (obstacle) {
    case Obstacle::deleted:
      return "Its plan file is gone: it was deleted or stashed, or lies on another branch. Ask the user to "
             "bring "
             "it back.";
    case Obstacle::done:
      return "Its plan is finished. More work needs a new plan, for which the user switches to Plan mode.";
    case Obstacle::rejected:
      return fmt::format("The user rejected its plan, so it needs a revised plan{}.", next_step);
    case Obstacle::unready:
      return fmt::format("Its plan must be marked ready, or approved by the user with {}.", approve);
    case Obstacle::unapproved:
      return fmt::format("Its plan awaits the user's approval, which they give with {}.", approve);
    case Obstacle::borrowed:
      return fmt::format("No person has given this session its plan yet, which the user does with {}.",
                         command_to_use_plan(session));
    default:
      return fmt::format("No plan has been written yet, and building needs a plan saved in its file{}.",
                         next_step);
  }
}

std::string why_build_is_held(const Session& session, Obstacle obstacle, const Plan& plan) {
  const std::string release = command_for(session, "release");
  const std::string approve = command_for(session, "approve");
  switch (obstacle) {
    case Obstacle::deleted:
      return fmt::format(", because the file of the plan {} is gone. Bring it back, or type {}", plan.name(),
                         release);
    case Obstacle::done:
      return fmt::format(", because the plan {} is finished. Start another in Plan mode, or type {}",
                         plan.name(), release);
    case Obstacle::rejected:
      if (plan.team.needs_others) {
        return fmt::format(" while the plan {} is revised. It then needs {}", plan.name(),
                           how_team_approves(session, plan.team));
      }
      return fmt::format(" while the plan {} is revised. To build it as it is, type {}", plan.name(),
                         approve);
    case Obstacle::unready:
      return fmt::format(" until the plan {} is ready or approved. Type {}", plan.name(), approve);
    case Obstacle::unapproved:
      return plan.team.awaited.empty()
                 ? fmt::format(" until the plan {} is approved. Type {}", plan.name(), approve)
                 : fmt::format(", because the plan {} awaits {}", plan.name(),
                               how_team_approves(session, plan.team));
    case Obstacle::borrowed:
      return fmt::format(" until you give it the plan. Type {}", command_to_use_plan(session));
    default:
      return fmt::format(" until it has a plan. To go on without one, type {}", release);
  }
}

}  // namespace

std::string command_for(const Session& session, std::string_view verb) {
  const std::string_view command = host_or_neutral(session.host).person_command;
  return command.empty() ? fmt::format("`planguard plans {} --session {}`", verb, shell_quoted(session.id))
                         : fmt::format("`{} {}`", command, verb);
}

std::string awaited_by(const Session& session, const Limits& limits, GateRules rules) {
  const std::string awaited = obstacle_for_model(session, limits, rules);
  return limits.held ? fmt::format("{} To go on without a plan, the user types {}.", awaited,
                                   command_for(session, "release"))
                     : awaited;
}

std::string notice_for(const Session& session, const Limits& limits, const Plan& plan, GateRules rules) {
  if (limits.held) {
    const bool was_named = session.came_upon_plan() && plan.is_open() && !is_folder_plan(plan.path);
    return printable(
        fmt::format("planguard: Build is held{}.{}{}", why_build_is_held(session, limits.obstacle, plan),
                    limits.obstacle == Obstacle::unapproved && plan.changed_since_approval()
                        ? " It has changed since its approval: `planguard plans diff` shows how."
                        : "",
                    was_named ? fmt::format(" A prompt named that plan. If this is other work, type {}.",
                                            command_for(session, "release"))
                              : ""));
  }
  const bool needs_yes = rules.require == HandoffRequirement::approved && plan.is_open() &&
                         !plan.is_rejected() && plan.status != PlanStatus::approved;
  if (needs_yes && (limits.stage == Stage::planning || limits.stage == Stage::waiting)) {
    if (!plan.team.awaited.empty()) {
      return printable(fmt::format("planguard: the plan {} awaits {}.", plan.name(),
                                   how_team_approves(session, plan.team)));
    }
    return printable(fmt::format("planguard: the plan {} is {}. To approve it, type {}.", plan.name(),
                                 plan.status == PlanStatus::ready ? "ready" : "written",
                                 command_for(session, "approve")));
  }
  return "";
}

}  // namespace planguard
