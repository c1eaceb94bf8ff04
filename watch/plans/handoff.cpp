#include "watch/plans/handoff.hpp"

#include <utility>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/os/clock.hpp"
#include "watch/plans/session_plan.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_edits_note = "plan-edits";

/// What a building session knows of its plan's versions.
struct EditTally {
  int64_t seen_version = 0;
  /// Its own writes since it saw that version.
  int64_t own_edits = 0;
  int64_t foreign_version = 0;

  static EditTally load(Database& store, const std::string& session) {
    const std::string note = session_note(store, session, k_edits_note).value_or("");
    const std::vector<std::string_view> fields = split(note, ' ');
    const auto field = [&](size_t at) {
      return at < fields.size() ? parse_integer(fields[at]).value_or(0) : 0;
    };
    return {field(0), field(1), field(2)};
  }

  void save(Database& store, const std::string& session) const {
    set_session_note(store, session, k_edits_note,
                     fmt::format("{} {} {}", seen_version, own_edits, foreign_version));
  }
};

void record_handoff(Database& store, const Policy& policy, Plan plan, const std::string& session) {
  plan.session = session;
  const int64_t seq = append_plan_event(store, "handoff", plan);
  if (!policy.handoff_run.empty()) {
    store.run("INSERT INTO handoff_runs(seq, state, attempts, due) VALUES (?, 'pending', 0, ?)", seq,
              now_ms());
  }
}

bool awaits_announcement(const Plan& plan, const Policy& policy) {
  return policy.handoff_trigger == HandoffTrigger::automatic && !plan.announced && is_eligible(plan, policy);
}

void announce(Database& store, const Policy& policy, Plan& plan) {
  if (awaits_announcement(plan, policy)) {
    plan.announced = true;
    if (store.run("UPDATE plans SET announced = 1 WHERE id = ? AND NOT announced", plan.id) > 0) {
      record_handoff(store, policy, plan, plan.session);
    }
  }
}

Phase next_phase(Phase phase, const Plan& plan, const Policy& policy) {
  if (phase == Phase::switched || phase == Phase::finished) {
    return is_eligible(plan, policy) ? Phase::handed_off : phase;
  }
  return phase == Phase::handed_off && (!plan.present || plan.status == PlanStatus::done) ? Phase::finished
                                                                                          : phase;
}

std::optional<Project> project_if_readable(const std::string& root) {
  try {
    return root.empty() ? std::nullopt : std::optional(load_project(root));
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

bool is_eligible(const Plan& plan, const Policy& policy) {
  return plan.is_open() && meets(plan.status, policy.handoff_require);
}

void settle_handoff(Database& store, const Policy& policy, Session& session, Plan& plan) {
  if (next_phase(session.phase, plan, policy) == session.phase && !awaits_announcement(plan, policy)) {
    return;
  }
  Transaction transaction(store);
  announce(store, policy, plan);
  session = require_session(store, session.id);
  const Phase before = std::exchange(session.phase, next_phase(session.phase, plan, policy));
  if (session.phase != before) {
    save_session(store, session);
    EditTally{plan.version}.save(store, session.id);
  }
  if (before == Phase::switched && session.phase == Phase::handed_off &&
      policy.handoff_trigger == HandoffTrigger::on_switch) {
    record_handoff(store, policy, plan, session.id);
  }
  transaction.commit();
}

void settle_handoffs(Database& store, Plan& plan) {
  for (Session& session : sessions_with_plan(store, plan.path)) {
    const bool has_left_plan = session.phase != Phase::never_planned && session.phase != Phase::planning;
    if (const auto project = has_left_plan ? project_if_readable(session.root) : std::nullopt) {
      settle_handoff(store, project->policy, session, plan);
    }
  }
  const bool may_be_announced = !plan.announced && meets(plan.status, HandoffRequirement::ready);
  if (const auto project = may_be_announced ? project_if_readable(plan.root) : std::nullopt) {
    announce(store, project->policy, plan);
  }
}

void expect_own_edit(Database& store, const std::string& session) {
  Transaction transaction(store);
  EditTally tally = EditTally::load(store, session);
  ++tally.own_edits;
  tally.save(store, session);
  transaction.commit();
}

int64_t foreign_edit(Database& store, const std::string& session, const Plan& plan) {
  const EditTally tally = EditTally::load(store, session);
  const int64_t foreign =
      plan.version - tally.seen_version > tally.own_edits ? plan.version : tally.foreign_version;
  EditTally{plan.version, 0, foreign}.save(store, session);
  return foreign;
}

}  // namespace planguard
