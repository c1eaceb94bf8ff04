#include "watch/plans/recording.hpp"

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"
#include "watch/plans/folder_scan.hpp"
#include "watch/plans/plan_files.hpp"
#include "watch/plans/session_plans.hpp"

namespace planguard {
namespace {

/// Only writers that never pause, in the file or in the store, can use these up.
constexpr int k_most_looks = 100;

Error restless(const std::string& path) {
  return {ErrorCode::storage, fmt::format("the plan {} keeps changing. Try again when it is at rest", path)};
}

/// The stamp spares the next look a reading. That is all, so a locked or full store is no reason to wait or
/// fail.
Observation remember_hints(Database& store, PlanLook& look) {
  Observation found = outcome_of(store, look);
  const Plan& plan = found.plan;
  if (plan.stamp != look.stored.stamp || plan.identity != look.stored.identity ||
      plan.essence != look.stored.essence) {
    write_if_convenient(store, [&] {
      if (refresh_look(store, look)) {
        found = store_look(store, look);
      }
    });
  }
  return found;
}

Observation unrecorded(Database& store, const PlanLook& look) {
  Observation found = outcome_of(store, look);
  if (found.plan.present && found.plan.session.empty()) {
    attribute_plan(store, look.policies, found.plan);
  }
  return found;
}

std::optional<Observation> find_renamed_file(Database& store, Plan gone) {
  // Every call of its session comes here, so an unchanged folder is searched once.
  const auto folder = reachable_entry(std::string(parent_of(gone.path)));
  if (const auto archived = archived_path_of(store, gone)) {
    return record_plan(store, *archived);
  }
  if (!gone.present && folder && folder->stamp == gone.stamp) {
    return std::nullopt;
  }
  for (const std::string& path : renaming_suspects(store, gone)) {
    if (Observation found = record_plan(store, path); found.plan.id == gone.id) {
      return found;
    }
  }
  if (folder && folder->settled) {
    gone.stamp = folder->stamp;
    gone.present = false;
    write_if_convenient(store, [&] { save_plan_stamp(store, gone); });
  }
  return std::nullopt;
}

std::optional<Observation> find_merged_file(Database& store, const Plan& gone) {
  for (const std::string& path : paths_after_removal(store, gone)) {
    if (Observation found = record_plan(store, path); found.plan.present && found.plan.id == gone.id) {
      if (store.writable() && !sessions_with_plan(store, gone.path).empty()) {
        Transaction transaction(store);
        move_plan_sessions(store, gone.path, path);
        transaction.commit();
      }
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Observation> record_look(Database& store, PlanLook look) {
  if (!store.writable()) {
    return unrecorded(store, look);
  }
  if (!look.differs()) {
    return remember_hints(store, look);
  }
  Transaction transaction(store);
  if (!refresh_look(store, look)) {
    return std::nullopt;
  }
  Observation found = store_look(store, look);
  transaction.commit();
  return found;
}

Observation record_plan(Database& store, const std::string& path) {
  for (int looks = 0; looks < k_most_looks; ++looks) {
    if (auto found = record_look(store, look_at_plan(store, path))) {
      return std::move(*found);
    }
  }
  throw restless(path);
}

Observation follow_plan(Database& store, const std::string& path) {
  if (const auto gone = is_surely_absent(path) ? find_plan(store, path) : std::nullopt;
      gone && !gone->retired) {
    if (auto merged = find_merged_file(store, *gone)) {
      return std::move(*merged);
    }
    if (auto renamed = find_renamed_file(store, *gone)) {
      return std::move(*renamed);
    }
  }
  return record_plan(store, path);
}

Plan observe_plan(Database& store, const std::string& path) {
  return outcome_of(store, look_at_plan(store, path)).plan;
}

LockedPlan::LockedPlan(Database& database, const std::string& path, const Project* project)
    : store(database) {
  for (int looks = 0; looks < k_most_looks; ++looks) {
    const auto stamp = file_stamp(path);
    PlanLook look = look_at_plan(store, path);
    if (look.differs()) {
      // Committed on its own, so that the text is safe whatever the caller does next.
      record_look(store, std::move(look));
      continue;
    }
    policies.read_for_sessions(store, look.stored);
    policies.read(store, look.stored.root);
    policies.read(store, project == nullptr ? "" : project->root);
    m_lock.emplace(store);
    if (refresh_look(store, look) && file_stamp(path) == stamp) {
      seen = outcome_of(store, look);
      if (!look.approved.essence.empty()) {
        seen = store_look(store, look);  // Completes an approval from format 1.
      }
      return;
    }
    m_lock.reset();
  }
  throw restless(path);
}

Plan& LockedPlan::present() {
  present_plan(seen);
  return seen.plan;
}

Plan present_plan(Observation found) {
  const Plan& plan = found.plan;
  if (!found.problem.empty()) {
    throw Error(ErrorCode::corrupt, found.problem);
  }
  if (!plan.present) {
    throw Error(
        ErrorCode::not_found,
        plan.version == 0
            ? fmt::format("the plan {} has not been written yet", plan.path)
            : fmt::format("the plan {} was deleted. `planguard plans restore {} --version {}` brings it back",
                          plan.path, plan.name(), plan.version));
  }
  return std::move(found.plan);
}

Plan require_plan(Database& store, const std::string& path) {
  return present_plan(record_plan(store, path));
}

std::string current_text(Database& store, const Plan& plan) {
  // A read-only store lacks an edit that nobody has recorded yet.
  auto text = find_revision(store, plan, plan.version);
  if (!text) {
    text = read_plan_text(plan.path);
  }
  if (!text) {
    throw Error(ErrorCode::not_found, fmt::format("the plan {} has just been deleted", plan.path));
  }
  return std::move(*text);
}

}  // namespace planguard
