#include "watch/plans/recording_under_lock.hpp"

#include <algorithm>

#include "policy/rules/plan_places.hpp"
#include "watch/os/clock.hpp"
#include "watch/plans/handoff.hpp"
#include "watch/plans/session_plans.hpp"
#include "watch/plans/status_from_marks.hpp"
#include "watch/store/own_edits.hpp"
#include "watch/store/traits.hpp"
#include "watch/store/whereabouts.hpp"

namespace planguard {
namespace {

using Change = Observation::Change;

bool refresh_record(Database& store, Plan& plan) {
  Plan now = find_plan(store, plan.path).value_or(Plan{.path = plan.path});
  if (now.id != plan.id || now.version != plan.version || now.present != plan.present ||
      now.retired != plan.retired) {
    return false;
  }
  plan = std::move(now);
  return true;
}

/// An earlier session that was left in Plan does not count once another has adopted the plan.
bool is_being_planned(Database& store, const Plan& plan) {
  return std::ranges::any_of(sessions_with_plan(store, plan.path), [&](const Session& session) {
    // A folder is planned in any mode, and spec-kit's plan.md has boxes for its author to tick.
    const bool was_handed_over = session.release || plan.status == PlanStatus::approved ||
                                 (session.handoff && !session.handoff->provisional);
    const bool plans = session.planning || (is_folder_plan(plan.path) && !was_handed_over);
    return plans && (plan.session.empty() || plan.session == session.id);
  });
}

void complete_marks(Plan& plan, const PlanLook& look) {
  if (plan.marked_essence.empty()) {
    plan.marked_essence = look.marked.essence;
  }
  if (plan.approved_version > 0 && plan.approved_essence.empty()) {
    plan.verdicts.back().essence = look.approved.essence;
    plan.verdicts.back().scope = look.approved.write_scope;
    plan.sum_up();
  }
}

/// What was said of this text in another worktree holds here too, unless a reject has come here since.
void borrow_marks(Database& store, Plan& plan) {
  if (plan.id == 0 || plan.marked_essence == plan.essence) {
    return;
  }
  for (const Plan& copy : copies_of_plan(store, plan.id)) {
    if (copy.path != plan.path && copy.marked_essence == plan.essence &&
        VerdictMark::now(copy.facts()).number >= plan.facts().last_rejection) {
      take_marks(plan, copy);
      plan.announced = copy.announced;
      return;
    }
  }
}

void take_file(Database& store, Plan& plan, const PlanLook& look) {
  complete_marks(plan, look);
  plan.retired = false;
  plan.version = look.packed ? next_version(store, plan) : look.known_version;
  if (plan.version != look.past().version) {
    plan.updated = std::min(now_ms(), look.committed.value_or(now_ms()));
  }
  if (!look.digest) {
    return;
  }
  if (plan.essence.empty() && plan.version == look.past().version) {
    static_cast<PlanDigest&>(plan) = *look.digest;  // The same text, read as planguard reads it now.
  }
  take_text(plan, *look.digest, is_being_planned(store, plan));
  borrow_marks(store, plan);
}

void store_traits(Database& store, const Plan& plan, const PlanLook& look) {
  if (look.digest) {
    add_trait(store, plan.id, Trait::essence, plan.essence);
    add_trait(store, plan.id, Trait::essence, look.marked.essence);
  }
  if (plan.identity != look.stored.identity) {
    remove_trait(store, plan.id, Trait::identity, look.stored.identity);
    add_trait(store, plan.id, Trait::identity, plan.identity);
  }
}

/// The sessions of a removed worktree go on with the copy that a merge has left elsewhere.
void rehome_sessions(Database& store, int64_t id) {
  const std::vector<Plan> copies = copies_of_plan(store, id);
  const auto standing = [](const Plan& copy) {
    return copy.present && reachable_entry(copy.path) ? copy.version : 0;
  };
  if (copies.size() < 2) {
    return;
  }
  const Plan& heir = *std::ranges::max_element(copies, {}, standing);
  for (const Plan& copy : copies) {
    if (standing(heir) > 0 && removed_worktree_of(store, copy)) {
      move_plan_sessions(store, copy.path, heir.path);
    }
  }
}

/// A new version is a session's if the guard has let more of its writes through than it has made versions.
void credit_agent(Database& store, const Plan& plan) {
  for (const Session& session : sessions_with_plan(store, plan.path)) {
    if (own_edits_of(session.id) >= std::max<int64_t>(1, plan.version - session.edits.seen_version)) {
      set_writer(store, plan, {.session = session.id});
      return;
    }
  }
}

void append_events(Database& store, const Observation& found, const Plan& past) {
  const Plan& plan = found.plan;
  if (found.change == Change::revised) {
    append_plan_event(store, "plan.changed", plan);
  } else if (found.change == Change::deleted) {
    append_plan_event(store, "plan.deleted", plan);
  }
  if (found.change == Change::returned ||
      (found.change == Change::revised && past.version > 0 && plan.status != past.status)) {
    append_plan_event(store, "plan.status", plan);
  }
}

}  // namespace

bool refresh_look(Database& store, PlanLook& look) {
  const auto is_known = [&](const std::string& path) { return find_plan(store, path).has_value(); };
  return refresh_record(store, look.stored) &&
         (!look.origin.plan || refresh_record(store, *look.origin.plan)) &&
         std::ranges::none_of(look.origin.unknown_twins, is_known);
}

Observation outcome_of(Database& store, const PlanLook& look) {
  Observation found{.plan = look.past(), .problem = look.problem};
  Plan& plan = found.plan;
  plan.present = look.is_readable();
  if (!look.entry || !plan.present) {
    if (look.stored.present) {
      plan.stamp.clear();
      found.change = look.problem.empty() ? Change::deleted : Change::none;
    }
    return found;
  }
  plan.path = look.stored.path;
  plan.root = look.origin.root.empty() ? plan.root : look.origin.root;
  plan.stamp = look.entry->settled || look.entry->stamp == look.stored.stamp ? look.entry->stamp : "";
  plan.identity = look.entry->identity;
  take_file(store, plan, look);
  if (look.differs()) {
    found.change = look.packed ? Change::revised : Change::returned;
  }
  return found;
}

Observation store_look(Database& store, const PlanLook& look) {
  if (look.origin.renamed) {
    store_rename(store, look.past(), look.stored.path);
  }
  Observation found = outcome_of(store, look);
  Plan& plan = found.plan;
  if (plan.present && found.change != Change::none && plan.session.empty()) {
    attribute_plan(store, look.policies, plan);
  }
  save_plan(store, plan);
  if (!look.approved.essence.empty() && plan.approved_version > 0) {
    save_decision(store, plan.id, plan.verdicts.back());
  }
  store_traits(store, plan, look);
  if (look.packed) {
    add_revision(store, plan, *look.packed);
    credit_agent(store, plan);
  }
  append_events(store, found, look.past());
  if (found.change != Change::none) {
    rehome_sessions(store, plan.id);
    settle_handoffs(store, look.policies, plan);
  }
  return found;
}

void move_plan_sessions(Database& store, const std::string& from, const std::string& to) {
  for (Session& session : sessions_with_plan(store, from)) {
    session.plan_path = to;
    session.plan_source =
        PlanSource::fixed;  // Or a host that names its own plan file would bring the old name back.
    save_session(store, session);
  }
}

void store_rename(Database& store, Plan from, const std::string& to) {
  if (from.present) {
    from.present = false;
    append_plan_event(store, "plan.deleted", from);
  }
  rename_stored_plan(store, from.path, to);
  move_plan_sessions(store, from.path, to);
}

}  // namespace planguard
