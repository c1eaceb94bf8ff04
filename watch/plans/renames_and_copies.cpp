#include "watch/plans/renames_and_copies.hpp"

#include <algorithm>
#include <set>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/folder.hpp"
#include "watch/plans/folder_scan.hpp"
#include "watch/plans/plan_files.hpp"
#include "watch/plans/session_plans.hpp"
#include "watch/project/worktree.hpp"
#include "watch/store/projects.hpp"
#include "watch/store/repositories.hpp"
#include "watch/store/revisions.hpp"
#include "watch/store/traits.hpp"

namespace planguard {
namespace {

/// Where a new file lies.
struct Site {
  /// Of its worktree; empty without git.
  std::string top;
  /// Of every worktree of that repository, removed ones too.
  std::vector<std::string> tops;
};

Site site_of(Database& store, const std::string& path) {
  const auto worktree = usable_worktree_of(std::string(parent_of(path)));
  return worktree
             ? Site{worktree->top, worktree_tops(store, find_repository(store, worktree->top), worktree->top)}
             : Site{};
}

bool holds_bytes(const std::string& path, const std::string& bytes) {
  const auto entry = reachable_entry(path);
  try {
    return entry && (is_folder_plan(path) || entry->size == bytes.size()) && read_plan_text(path) == bytes;
  } catch (const Error&) {
    return false;  // Its own recording names the problem.
  }
}

bool has_text(Database& store, const Plan& plan, const NewFile& file) {
  return plan.essence.empty() ? find_revision(store, plan, plan.version) == file.bytes
                              : plan.essence == file.digest.essence;
}

/// `twin` has the file's path in another worktree. What a merge brings may be any of its texts, or one that
/// nobody recorded.
bool is_copy_of(Database& store, const Plan& twin, const NewFile& file) {
  if (has_text(store, twin, file) || has_trait(store, twin.id, Trait::essence, file.digest.essence) ||
      holds_bytes(twin.path, file.bytes)) {
    return true;
  }
  // No two sessions are given one file name.
  const auto is_another = [&](const Session& session) { return session.id != twin.session; };
  if (std::ranges::any_of(sessions_with_plan(store, file.path), is_another)) {
    return false;
  }
  return !twin.session.empty() ||
         (!twin.heading.empty() && twin.heading == file.digest.heading && is_surely_absent(twin.path));
}

PlanOrigin find_twin(Database& store, const NewFile& file, const Site& site) {
  PlanOrigin origin;
  for (const std::string& top : site.tops) {
    if (top == site.top) {
      continue;
    }
    std::string path = join_path(top, path_below(file.path, site.top));
    auto twin = find_plan(store, path);
    if (!twin) {
      origin.unknown_twins.push_back(std::move(path));
    } else if (!twin->retired && (!origin.plan || twin->version > origin.plan->version) &&
               is_copy_of(store, *twin, file)) {
      origin.root =
          is_within(twin->root, top) ? normal_path(join_path(site.top, path_below(twin->root, top))) : "";
      origin.plan = std::move(twin);
    }
  }
  return origin;
}

bool is_near(Database& store, const Plan& plan, const NewFile& file, const Site& site) {
  const auto holds_plan = [&](const std::string& top) { return is_within(plan.path, top); };
  return parent_of(plan.path) == parent_of(file.path) || std::ranges::any_of(site.tops, holds_plan) ||
         (!plan.root.empty() && is_within(file.path, plan.root)) ||
         is_within(file.path, plans_directory_of(store, plan.root).value_or(plan.path));
}

std::optional<Plan> find_renamed(Database& store, const NewFile& file, const Site& site) {
  // An agent must not come by an approval by writing the text of a plan that is gone into its own file.
  if (!sessions_with_plan(store, file.path).empty()) {
    return std::nullopt;
  }
  const std::string size = fmt::format("{}", file.bytes.size());
  for (const auto& [trait, value] :
       {std::pair(Trait::identity, file.entry.identity), std::pair(Trait::essence, file.digest.essence),
        std::pair(Trait::size, size)}) {
    for (const int64_t id : plans_with_trait(store, trait, value)) {
      std::vector<Plan> copies = copies_of_plan(store, id);
      std::stable_partition(copies.begin(), copies.end(),
                            [&](const Plan& copy) { return parent_of(copy.path) == parent_of(file.path); });
      for (Plan& copy : copies) {
        if (!copy.retired && is_surely_absent(copy.path) && is_near(store, copy, file, site) &&
            (trait == Trait::identity ? copy.identity == value
                                      : !file.digest.blank && has_text(store, copy, file))) {
          return std::move(copy);
        }
      }
    }
  }
  return std::nullopt;
}

/// In its folder, its plans directory and the folders directly in that, such as "done". No deeper, because a
/// hook waits for this and the plans directory may be a project's root.
std::vector<std::string> files_around(Database& store, const Plan& plan) {
  if (is_folder_plan(plan.path)) {
    return plan_files_in(std::string(parent_of(plan.path)), PlanShape::folders);
  }
  std::set<std::string> folders{std::string(parent_of(plan.path))};
  if (const auto directory = plans_directory_of(store, plan.root)) {
    folders.insert(*directory);
    for (const FolderEntry& entry : list_folder_if_readable(*directory)) {
      if (entry.kind == FileKind::directory && !file_name_of(entry.path).starts_with('.')) {
        folders.insert(entry.path);
      }
    }
  }
  std::vector<std::string> files;
  for (const std::string& folder : folders) {
    std::ranges::move(plan_files_in(folder, PlanShape::files), std::back_inserter(files));
  }
  return files;
}

}  // namespace

PlanOrigin find_origin(Database& store, const NewFile& file) {
  if (auto before = is_archived(file.path) ? find_plan(store, path_before_archive(file.path)) : std::nullopt;
      before && archived_path_of(store, *before) == file.path) {
    return {std::move(before), true};
  }
  const Site site = site_of(store, file.path);
  PlanOrigin origin = find_twin(store, file, site);
  // A rename that a merge brings has a twin too, and this worktree's own record goes first.
  if (auto renamed = find_renamed(store, file, site);
      renamed && (!origin.plan ||
                  (origin.plan->id == renamed->id && parent_of(renamed->path) == parent_of(file.path)))) {
    return {std::move(renamed), true};
  }
  return origin;
}

std::vector<std::string> renaming_suspects(Database& store, const Plan& gone) {
  const auto size = revision_size(store, gone, gone.version);
  std::vector<std::string> suspects;
  for (std::string& path : files_around(store, gone)) {
    const auto entry = reachable_entry(path);
    const bool is_same_file = entry && !gone.identity.empty() && entry->identity == gone.identity;
    if ((is_same_file || (entry && entry->size == size)) && !find_plan(store, path)) {
      suspects.insert(is_same_file ? suspects.begin() : suspects.end(), std::move(path));
    }
  }
  return suspects;
}

std::optional<std::string> archived_path_of(Database& store, const Plan& gone) {
  constexpr int64_t k_coarsest_tick_ms = 2000;
  if (!is_folder_plan(gone.path) || gone.retired || reachable_plan(gone.path)) {
    return std::nullopt;
  }
  std::optional<std::string> found;
  for (FolderEntry& entry : list_folder_if_readable(join_path(parent_of(gone.path), k_archive_folder))) {
    if (entry.kind != FileKind::directory || !is_folder_plan(entry.path)) {
      continue;
    }
    if (!gone.identity.empty() && folder_identity(entry.path) == gone.identity &&
        !find_plan(store, entry.path)) {
      return std::move(entry.path);
    }
    // A pull or a copy makes another folder. An earlier plan of the same name was there before this one.
    if (path_before_archive(entry.path) == gone.path && entry.path > found && !find_plan(store, entry.path) &&
        entry_info(entry.path).value_or(FileInfo()).changed_ns / 1'000'000 >
            gone.updated - k_coarsest_tick_ms) {
      found = std::move(entry.path);
    }
  }
  return found;
}

std::optional<std::string> removed_worktree_of(Database& store, const Plan& plan) {
  auto top = top_of_stored_root(store, plan.root);
  return top && is_within(plan.path, *top) && is_surely_absent(*top) ? top : std::nullopt;
}

std::vector<std::string> paths_after_removal(Database& store, const Plan& gone) {
  std::vector<std::string> paths;
  if (const auto removed = removed_worktree_of(store, gone)) {
    for (const std::string& top : worktree_tops(store, repository_of_stored_root(store, gone.root))) {
      if (is_directory(top)) {
        paths.push_back(join_path(top, path_below(gone.path, *removed)));
      }
    }
  }
  return paths;
}

}  // namespace planguard
