#include "watch/plans/guarded_writes.hpp"

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

#include "watch/os/file.hpp"
#include "watch/os/folder.hpp"
#include "watch/plans/plan_files.hpp"
#include "watch/plans/recording.hpp"
#include "watch/store/comments.hpp"
#include "watch/store/projects.hpp"
#include "watch/store/repositories.hpp"

namespace planguard {
namespace {

std::string conflict_message(const Plan& plan, int64_t expected) {
  if (expected == 0) {
    return fmt::format("the plan {} exists already{}, at version {}. Update it, or choose another name",
                       plan.name(), plan.root.empty() ? "" : " in the project " + plan.root, plan.version);
  }
  return fmt::format("the plan {}{}{}, and version {} was expected. Read it again and redo the change",
                     plan.name(), plan.present ? " is at version " : " was deleted at version ", plan.version,
                     expected);
}

void check_content(std::string_view content) {
  if (content.empty()) {
    throw Error(ErrorCode::invalid_argument, "the plan's text is empty. Give it some, or delete the plan");
  }
  if (content.size() > k_max_plan_size) {
    throw Error(ErrorCode::limit, fmt::format("the plan is larger than the limit of {}. Split it",
                                              size_in_words(k_max_plan_size)));
  }
}

void check_write(const Observation& before, const PlanWrite& write) {
  if (write.must_exist || !before.problem.empty()) {
    present_plan(before);
  }
  if (!write.restores || write.expected_version != before.plan.version) {
    check_version(before.plan, write.expected_version);
  }
}

/// It has no project, or its project was in a worktree of this repository that has been removed.
bool is_free_to_claim(Database& store, const Plan& plan, const Project& project) {
  return plan.root.empty() ||
         (is_surely_absent(plan.root) &&
          repository_of_stored_root(store, plan.root) == repository_of_stored_root(store, project.root));
}

void label_plan(Database& store, PlanLook& look, const Project& project, const PlanWrite& write) {
  Plan& plan = look.stored;
  // A new plan under an old name takes over nothing but the count of versions.
  if (!plan.present && !write.restores) {
    forget_marks(plan);
    plan.title = plan.author = "";
    plan.progress = {};
    look.marked = look.approved = {};
    resolve_all_comments(store, plan.id);
  }
  plan.root = is_free_to_claim(store, plan, project) ? project.root : plan.root;
  plan.title = write.title.value_or(plan.title);
  plan.author = write.author.value_or(plan.author);
}

/// A plan of a removed worktree comes back in the project's own, and not in a folder made for it alone.
std::string path_to_restore(Database& store, const Project& project, const std::string& path) {
  Plan plan = record_plan(store, path).plan;
  const auto removed = removed_worktree_of(store, plan);
  if (!removed || repository_of_stored_root(store, plan.root) != find_repository(store, project.root)) {
    return path;
  }
  std::string here = join_path(project.top, path_below(path, *removed));
  Transaction transaction(store);
  const auto occupant = find_plan(store, here);
  if (occupant ? occupant->id != plan.id : path_exists(here)) {
    throw Error(
        ErrorCode::conflict,
        fmt::format("the worktree of {} was removed, and {} is another plan. Use `planguard plans get "
                    "--version`, and give that text a new name",
                    path, here));
  }
  if (!occupant) {
    rename_stored_plan(store, path, here);
    move_plan_sessions(store, path, here);
  }
  transaction.commit();
  return here;
}

Plan record_written_text(Database& store, PlanLook& look, LockedPlan& lock, const Authorship& writer) {
  try {
    // An editor may have saved over it already, so the next look must read the file.
    look.entry = DiskEntry{.identity = disk_entry(look.stored.path).value_or(DiskEntry{}).identity};
    Plan plan = store_look(store, look).plan;
    if (look.packed) {
      set_writer(store, plan, writer);
    }
    lock.commit();
    return plan;
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("{} was written, but its new version is not recorded yet: {}",
                                          look.stored.path, error.what()));
  }
}

}  // namespace

void check_version(const Plan& plan, std::optional<int64_t> expected) {
  if (expected && *expected != (plan.present ? plan.version : 0)) {
    throw VersionConflict(plan, *expected);
  }
}

void check_note_size(std::string_view text, std::string_view what) {
  if (text.size() > k_max_note) {
    throw Error(ErrorCode::limit, fmt::format("the {} is longer than the limit of {}. Shorten it", what,
                                              size_in_words(k_max_note)));
  }
}

VersionConflict::VersionConflict(const Plan& plan, int64_t expected)
    : Error(ErrorCode::conflict, conflict_message(plan, expected)),
      expected_version(expected),
      current_version(plan.version) {}

std::string shared_plan_path(const Project& project, const std::string& name) {
  constexpr size_t k_longest_name = 200;
  if (name.empty() || (project.policy.plan_layout == PlanLayout::folder && name == k_archive_folder) ||
      name.size() > k_longest_name || name[0] == '-' || name[0] == '_' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("\"{}\" cannot name a plan. Use lower-case letters, digits, - and _, starting "
                            "with a letter or digit and without .md, like \"add-cache\"",
                            name));
  }
  return join_path(project.policy.plans_directory,
                   project.policy.plan_layout == PlanLayout::folder ? name : name + ".md");
}

Plan write_plan(Database& store, const Project& project, const std::string& named, const PlanWrite& write) {
  check_content(write.content);
  find_repository(store, project.root);
  if (write.restores) {
    check_write(record_plan(store, named), write);
  }
  const std::string path = write.restores ? path_to_restore(store, project, named) : named;
  std::optional<StagedPlan> file;
  while (true) {
    const Observation before = record_plan(store, path);
    check_write(before, write);
    const std::string text = text_as_written(path, write.content);
    PlanLook look = look_at_text(store, before.plan, text);
    // What a folder needs depends on what it holds.
    if (!file || is_folder_plan(path)) {
      file.emplace(path, text);
    }

    LockedPlan lock(store, path);
    check_write(lock.seen, write);
    if (!refresh_look(store, look)) {
      continue;  // Another writer has got further, so this text must be packed again.
    }
    introduce_project(store, project);
    label_plan(store, look, project, write);
    if (!file->publish(lock.seen.plan.present ? IfExists::replace : IfExists::fail)) {
      continue;
    }
    Plan plan = record_written_text(store, look, lock, write.writer);
    file->sync();
    return plan;
  }
}

void claim_plan(LockedPlan& locked, const Project& project) {
  Plan& plan = locked.present();
  introduce_project(locked.store, project);
  if (is_free_to_claim(locked.store, plan, project)) {
    plan.root = project.root;
    save_plan(locked.store, plan);
  }
}

Plan delete_plan(LockedPlan& locked, std::optional<int64_t> expected_version) {
  const Plan& before = locked.present();
  check_version(before, expected_version);
  if (is_folder_plan(before.path)) {
    remove_plan_folder(before.path, revision_text(locked.store, before, before.version));
  } else {
    remove_file(before.path);
  }
  Plan plan = store_look(locked.store, {.stored = before, .policies = locked.policies}).plan;
  forget_marks(plan);
  plan.retired = true;
  save_plan(locked.store, plan);
  return plan;
}

}  // namespace planguard
