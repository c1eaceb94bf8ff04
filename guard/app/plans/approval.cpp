#include "guard/app/plans/approval.hpp"

#include <algorithm>

#include "guard/app/plans/reading.hpp"
#include "guard/app/plans/writing.hpp"
#include "policy/base/text.hpp"
#include "policy/rules/plan_places.hpp"
#include "watch/memory/checkpoint_store.hpp"
#include "watch/os/terminal.hpp"
#include "watch/plans/guarded_writes.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/plans_in_git.hpp"
#include "watch/plans/recording.hpp"
#include "watch/plans/session_plans.hpp"
#include "watch/plans/team/sharing.hpp"
#include "watch/store/sessions.hpp"

namespace planguard {
namespace {

/// The version that the person saw. Texts are compared here, before the store is locked.
std::optional<int64_t> reviewed_version(Database& store, const PlanTarget& target, const PlanReview& review) {
  if (!review.expected_text) {
    return review.expected_version;
  }
  const Plan plan = require_plan(store, target.path);
  if (!has_essence_of(plan, *review.expected_text)) {
    throw Error(ErrorCode::conflict,
                fmt::format("the plan {} is no longer the text that was shown. Read it again", plan.name()));
  }
  return review.expected_version.value_or(plan.version);
}

Decision decision_by(const Actor& person, Decision::Kind kind, const std::string& note = "") {
  return {.kind = kind, .by = user_name(), .via = person.via, .note = note};
}

Plan decide_on_plan(Database& store, const PlanTarget& target, const PlanReview& review,
                    const Decision& verdict) {
  const bool rejects = verdict.kind == Decision::Kind::reject;
  if (const std::string file = !rejects && target.project.policy.team.share && is_folder_plan(target.path)
                                   ? ignored_file_in(target.path)
                                   : "";
      !file.empty()) {
    throw Error(
        ErrorCode::conflict,
        fmt::format("git ignores {}, so no other clone would have the text that you approve. Move that "
                    "file out of the plan, or add it with `git add --force`",
                    file));
  }
  const auto version = reviewed_version(store, target, review);
  if (rejects && is_only_away(record_plan(store, target.path).plan)) {
    return change_plan(store, target,
                       [&](LockedPlan& locked) { return give_verdict(locked, verdict, version); });
  }
  if (target.project.policy.team.is_set()) {
    Plan plan = give_team_verdict(store, target.project, target.path, verdict, version);
    follow_up_handoffs(store, target.project);
    return plan;
  }
  return change_plan(store, target, [&](LockedPlan& locked) {
    claim_plan(locked, target.project);
    return give_verdict(locked, verdict, version);
  });
}

}  // namespace

Plan approve_plan(Database& store, const Actor& actor, const PlanTarget& target, const PlanReview& review) {
  require_person(actor, "approve a plan");
  return decide_on_plan(store, target, review, decision_by(actor, Decision::Kind::approve, review.note));
}

Plan reject_plan(Database& store, const Actor& actor, const PlanTarget& target, const PlanReview& review) {
  require_person(actor, "reject a plan");
  return decide_on_plan(store, target, review, decision_by(actor, Decision::Kind::reject, review.note));
}

void refuse_name_as_note(Database& store, const PlanTarget& target, const std::string& note) {
  if (note.empty() || note.find_first_of(" \n") != std::string::npos) {
    return;
  }
  std::string named;
  try {
    // A short word is part of many names.
    named =
        plan_by_name(store, target.project, note, contains(note, "-") ? NameMatch::part : NameMatch::whole)
            .path;
  } catch (const Error&) {
    return;
  }
  if (named != target.path) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("nothing was decided: this is about the session's own plan, and \"{0}\" would only "
                    "be its note. For the plan of that name, first type `use {0}` in the same way",
                    note));
  }
}

bool is_being_built(Database& store, const Plan& plan, const Policy& policy) {
  return plan.is_open() &&
         std::ranges::any_of(sessions_with_plan(store, plan.path), [&](const Session& session) {
           return limits_of(store, session, plan, GateRules::of(policy)).stage == Stage::building;
         });
}

Plan stop_build(Database& store, const Actor& actor, const PlanTarget& target, const std::string& note) {
  return reject_plan(store, actor, target,
                     {.note = fmt::format("Stop the build.{}{}", trim(note).empty() ? "" : " ", trim(note))});
}

bool lift_gate(Database& store, const Actor& actor, const std::string& session_id) {
  require_person(actor, "release a session");
  const Session session = require_session(store, session_id);
  const std::vector<Session> ancestors = ancestors_of(store, session);
  const Session& top = ancestors.empty() ? session : ancestors.back();
  const Plan plan = top.plan_path.empty() ? Plan() : follow_plan(store, top.plan_path).plan;
  const bool was_held = limits_of(store, top, plan, gate_rules_of(store, top)).held;
  release_session(store, top.id, decision_by(actor, Decision::Kind::release));
  return was_held;
}

PlanUse use_plan(Database& store, const Actor& actor, const PlanTarget& target,
                 const std::string& session_id) {
  require_person(actor, "give a session a plan");
  if (session_id.empty()) {
    throw Error(ErrorCode::invalid_argument,
                "--session is empty. `planguard status` lists this project's sessions");
  }
  plan_at(store, target);  // With what the team has said of it by now.
  PlanUse use;
  std::string earlier_session;
  use.plan = change_plan(store, target, [&](LockedPlan& locked) {
    use.session_was_known = find_session(store, session_id).has_value();
    earlier_session = locked.present().session;
    return give_plan(locked, target.project, session_id, decision_by(actor, Decision::Kind::use));
  });
  if (use.plan.team.assumes_no_builder) {
    use.plan = plan_at(store, target);
  }
  if (!earlier_session.empty() && earlier_session != session_id) {
    carry_checkpoint(store, earlier_session, session_id);
  }
  return use;
}

}  // namespace planguard
