#include "guard/app/sessions/folder_taking.hpp"

#include <algorithm>
#include <set>

#include "policy/shell/read_only_commands.hpp"
#include "watch/os/clock.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/deciding.hpp"
#include "watch/plans/folder_scan.hpp"
#include "watch/plans/plan_files.hpp"
#include "watch/plans/plans_at_hand.hpp"
#include "watch/plans/plans_in_git.hpp"
#include "watch/plans/session_plans.hpp"
#include "watch/store/own_edits.hpp"

namespace planguard {
namespace {

/// Files get their times from a coarser clock.
constexpr int64_t k_file_time_lag_ms = 20;
/// A folder that appears later than this after a command began is someone else's.
constexpr int64_t k_longest_setup_ms = 120'000;

Session& top_of(Visit& visit) {
  return visit.ancestors.empty() ? visit.session : visit.ancestors.back();
}

/// A folder with a past may hold an approval, so the session only borrows it, as if a prompt had named it.
void take_folder(Visit& visit, const Plan& plan, bool is_new) {
  Database& store = *visit.store;
  const std::string id = visit.top().id;
  std::optional<LockedPlan> locked;
  if (plan.present) {
    locked.emplace(store, plan.path, &*visit.project);
  }
  change_session(store, id, [&](Session& session) {
    session.command_time = 0;
    if (session.handoff || session.borrowed) {
      session.change_plan();
    }
    if (is_new) {
      session.release.reset();
    }
    if (!locked) {
      plan.version > 0 ? session.borrow_plan(plan.facts(), false) : session.change_plan();
      session.take_plan(plan.path, PlanSource::agent, plan.version);
    }
  });
  if (locked) {
    give_plan(*locked, *visit.project, id, std::nullopt);
    locked->commit();
  }
  top_of(visit) = require_session(store, id);
  visit.follow_plan_again();
}

/// Of sessions that run commands side by side, the one that began last before the folder appeared made it.
bool is_made_by_another(Visit& visit, int64_t made) {
  return std::ranges::any_of(sessions_of_project(*visit.store, visit.top().root), [&](const Session& other) {
    return other.command_time > visit.top().command_time && other.command_time <= made;
  });
}

}  // namespace

bool has_folder_plans(const Visit& visit) {
  return visit.project && visit.project->policy.plan_layout == PlanLayout::folder && visit.store &&
         visit.store_problem.empty();
}

void prepare_folders_for_write(Visit& visit, const std::vector<std::string>& paths) {
  try {
    std::set<std::string> seen;
    for (const std::string& opened : paths) {
      const Policy& policy = visit.project->policy;
      const std::string path = follow_links(opened, visit.project->root).real;
      const std::string folder = plan_holding(policy, path);
      if (folder.empty() || folder == path || is_archived(folder) || !seen.insert(folder).second) {
        continue;
      }
      const Observation found = record_plan(*visit.store, folder);
      const Plan& plan = found.plan;
      const bool is_new = !plan.present && found.problem.empty();
      const bool is_work_to_do = plan.present && !visit.top().handoff && !is_from_before(plan) &&
                                 plan.status != PlanStatus::done &&
                                 (plan.progress.total == 0 || plan.progress.done < plan.progress.total);
      const bool is_own = folder == visit.top().plan_path;
      if (is_own ? !visit.top().has_planned : (is_new || is_work_to_do) && visit.may_start_folder()) {
        take_folder(visit, plan, is_new);
      }
      if (folder == visit.top().plan_path) {
        count_own_edits(visit.top().id);
      }
    }
  } catch (const Error&) {
    // The next write tries again.
  }
}

void prepare_folders_for_command(Visit& visit, std::string_view script) {
  try {
    if (visit.limited && !visit.plan && is_folder_plan(visit.top().plan_path)) {
      record_plan(*visit.store, visit.top().plan_path);
    }
    if (visit.may_start_folder() && objection_to_script(script)) {
      change_session(*visit.store, visit.top().id, [](Session& session) { session.command_time = now_ms(); });
    }
  } catch (const Error&) {
    // The session takes the folder when it writes a file there.
  }
}

void take_folder_made_by_shell(Visit& visit) {
  if (!visit.may_start_folder()) {
    return;
  }
  const int64_t began = visit.top().command_time;
  const std::string& directory = visit.project->policy.plans_directory;
  const bool has_new_names =
      entry_info(directory).value_or(FileInfo()).changed_ns / 1'000'000 + k_file_time_lag_ms >= began;
  bool is_last_look = now_ms() > began + k_longest_setup_ms;
  for (const std::string& folder :
       has_new_names ? plan_files_in(directory, PlanShape::folders) : std::vector<std::string>()) {
    const int64_t made = disk_entry(folder).value_or(DiskEntry()).made + k_file_time_lag_ms;
    if (made < began || made > began + k_longest_setup_ms || folder == visit.top().plan_path) {
      continue;
    }
    // A pull or a checkout brings folders too, and `git stash pop` brings back one that has a session.
    is_last_look = true;
    if (has_tracked_files(folder) || is_made_by_another(visit, made)) {
      continue;
    }
    const Plan plan = record_plan(*visit.store, folder).plan;
    if (plan.blank || !plan.present ? sessions_with_plan(*visit.store, folder).empty() || plan.version > 0
                                    : plan.session.empty()) {
      return take_folder(visit, plan, true);
    }
  }
  if (is_last_look) {
    top_of(visit).command_time = 0;
    change_session(*visit.store, visit.top().id, [](Session& session) { session.command_time = 0; });
  }
}

}  // namespace planguard
