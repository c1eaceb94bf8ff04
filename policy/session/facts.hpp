#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "policy/config/policy.hpp"
#include "policy/plans/plan_state.hpp"

// What has happened to a session and to its plan. Nothing here depends on a policy, so each fact stays true
// when the policy changes. policy/session/limits.hpp says what follows from them.
namespace planguard {

/// The patterns of a `write_scope`. Nothing means no limit.
using Scope = std::optional<std::vector<std::string>>;

/// What a team's rules make of a plan.
struct TeamFacts {
  /// They have been applied, so an approval that once counted may count no longer.
  bool counted = false;
  /// Such as "a yes from ana@example.com". Empty if the user's own is all that it needs.
  std::string awaited;
  /// The user's yes would not open the gate here.
  bool needs_others = false;

  bool operator==(const TeamFacts&) const = default;
};

/// A plan as it is on the disk, with the verdicts that people have given on this copy of it. A verdict is
/// known by its number, which grows within a plan; 0 means none.
struct PlanFacts {
  int64_t id = 0;
  /// 0 if it was never written.
  int64_t version = 0;
  bool present = false;
  bool blank = true;
  PlanStatus status = PlanStatus::draft;
  /// A person asked for changes to this very text.
  bool rejected = false;
  std::string essence;
  Scope scope;

  int64_t last_approval = 0;
  Scope approved_scope;
  /// When a reject first followed that approval, or 0.
  int64_t withdrawn_at = 0;
  int64_t last_rejection = 0;
  /// For a fork's copy: one of its `originals` has been rejected since.
  bool origin_rejected = false;
  TeamFacts team;

  /// A folder whose workflow has yet to write its tasks.md.
  bool partial = false;

  /// There is something to hand over.
  bool is_open() const { return present && !blank && status != PlanStatus::done; }
  /// It is done or gone.
  bool is_over() const { return !present || status == PlanStatus::done; }
};

/// A place among a plan's verdicts, by which later ones are told from earlier ones without a clock.
struct VerdictMark {
  int64_t plan = 0;
  int64_t number = 0;

  static VerdictMark now(const PlanFacts& plan);
  /// Every verdict on another plan counts as later.
  bool precedes(const PlanFacts& other, int64_t verdict) const {
    return verdict > (other.id == plan ? number : 0);
  }
  bool operator==(const VerdictMark&) const = default;
};

/// What was passed to Build.
struct Handoff {
  enum class Course {
    under_way,
    /// A prompt found the plan done or gone.
    plan_ended,
    /// The session has returned to Plan.
    replanned,
  };

  VerdictMark at;
  std::string essence;
  /// The strictest `handoff.require` that the plan met. Nothing for a fork that took over only a scope.
  std::optional<HandoffRequirement> met;
  Scope scope;
  Course course = Course::under_way;
  /// The latest version that the session has built from.
  int64_t version = 0;
  /// It came back from Plan to that very version.
  bool resumed = false;
  /// The plan was partial, so what was said of it does not cover the design and the tasks that follow.
  bool provisional = false;

  bool operator==(const Handoff&) const = default;
};

/// A plan that came to a session without a person's word: by a prompt, or as a fork's copy.
struct BorrowedPlan {
  VerdictMark at;
  std::string essence;
  /// The session had planned by then, so the plan must not be what frees it.
  bool had_planned = false;

  bool operator==(const BorrowedPlan&) const = default;
};

/// A plan of which a fork's plan is a copy, as it was then.
struct OriginalPlan {
  VerdictMark at;
  std::string essence;

  bool operator==(const OriginalPlan&) const = default;
};

struct SessionFacts {
  bool planning = false;
  /// It has been in Plan, or has been given a plan.
  bool has_planned = false;
  /// When it last entered Plan, in epoch milliseconds.
  int64_t entered_plan = 0;
  /// Its host says when a prompt starts a turn.
  bool marks_prompts = false;
  /// Another session took its plan while it waited, and the `handoff` event is that one's.
  bool superseded = false;
  /// The latest.
  std::optional<Handoff> handoff;
  /// A person has released it since it last entered Plan.
  std::optional<VerdictMark> release;
  std::optional<BorrowedPlan> borrowed;
  /// Several for the fork of a fork.
  std::vector<OriginalPlan> originals;

  /// A call shows whether its agent is a planning one.
  void see_mode(bool plans, int64_t now_ms);
  /// What it knew of its earlier plan no longer counts.
  void change_plan();
  /// A prompt named the plan, and the session has none or has finished its own. `was_free`: nothing limited
  /// it.
  void borrow_plan(const PlanFacts& plan, bool was_free);

  bool operator==(const SessionFacts&) const = default;
};

}  // namespace planguard
