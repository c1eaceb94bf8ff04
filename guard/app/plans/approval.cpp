#include "guard/app/plans/approval.hpp"

#include "guard/app/plans/change.hpp"
#include "guard/app/sessions/gate.hpp"
#include "policy/base/text.hpp"
#include "watch/memory/checkpoint_store.hpp"
#include "watch/os/terminal.hpp"
#include "watch/plans/editing.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/record.hpp"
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

}  // namespace

Plan approve_plan(Database& store, const Actor& actor, const PlanTarget& target, const PlanReview& review) {
  require_person(actor, "approve a plan");
  const auto version = reviewed_version(store, target, review);
  return change_plan(store, target, [&] {
    claim_plan(store, target.project, target.path);
    return mark_plan(
        store, target.path,
        {.status = PlanStatus::approved, .by = user_name(), .via = actor.via, .note = review.note}, version);
  });
}

Plan reject_plan(Database& store, const Actor& actor, const PlanTarget& target, const PlanReview& review) {
  require_person(actor, "reject a plan");
  const auto version = reviewed_version(store, target, review);
  return change_plan(store, target, [&] {
    claim_plan(store, target.project, target.path);
    return mark_plan(store, target.path, {.rejects = true, .note = review.note}, version);
  });
}

bool lift_gate(Database& store, const Actor& actor, const std::string& session_id) {
  require_person(actor, "release a session");
  Transaction transaction(store);
  const Session session = require_session(store, session_id);
  const std::vector<Session> ancestors = ancestors_of(store, session);
  const bool was_held = is_held(ancestors.empty() ? session : ancestors.back());
  release_session(store, session_id);
  transaction.commit();
  return was_held;
}

PlanUse use_plan(Database& store, const Actor& actor, const PlanTarget& target,
                 const std::string& session_id) {
  require_person(actor, "give a session a plan");
  if (session_id.empty()) {
    throw Error(ErrorCode::invalid_argument,
                "--session is empty. `planguard status` lists this project's sessions");
  }
  PlanUse use;
  std::string earlier_session;
  use.plan = change_plan(store, target, [&] {
    use.session_was_known = find_session(store, session_id).has_value();
    earlier_session = require_plan(store, target.path).session;
    return adopt_plan(store, target.project, target.path, session_id);
  });
  if (!earlier_session.empty() && earlier_session != session_id) {
    carry_checkpoint(store, earlier_session, session_id);
  }
  return use;
}

}  // namespace planguard
