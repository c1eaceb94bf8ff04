#include "watch/daemon/surveyor.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/store/projects.hpp"
#include "watch/store/repositories.hpp"
#include "watch/store/whereabouts.hpp"

namespace planguard {
namespace {

/// The policy files that count for the project or would if they existed.
PathSet policy_places(const KnownProject& project, const std::string& user_policy) {
  PathSet files = {user_policy};
  for (std::string_view folder = project.root;; folder = parent_of(folder)) {
    files.insert(join_path(folder, k_project_policy_name));
    if (project.top.empty() || folder.size() <= project.top.size()) {
      return files;
    }
  }
}

/// Git writes `gitdir` on adding or moving a worktree, and removes `locked` once it is checked out.
void add_worktree_signposts(PathSet& signposts, const Worktree& worktree) {
  const std::string folder = worktree.common_dir + "/worktrees";
  signposts.insert(folder + "/");
  for (const FolderEntry& entry : list_folder_if_readable(folder)) {
    signposts.insert({entry.path + "/gitdir", entry.path + "/locked"});
  }
}

/// A folder that went further than beside its old place is recognised by the first call from within it.
bool follow_renaming(Database& store, const KnownProject& project) {
  const auto renamed = find_folder_beside(project.top, project.identity);
  if (renamed) {
    find_repository(store, normal_path(join_path(*renamed, path_below(project.root, project.top))));
  }
  return renamed.has_value();
}

}  // namespace

std::optional<Project> Surveyor::read_policy(Database& store, ProjectPlaces& places) {
  const std::string& root = places.stored.root;
  places.signposts = policy_places(places.stored, user_policy_of(store, root));
  std::optional<Project> project;
  try {
    for (const std::string& file : PathSet(places.signposts)) {
      places.signposts.insert(real_path(file));
    }
    project = load_known_project(store, root);
    for (const PolicyFile& file : project->files) {
      places.signposts.insert(real_path(file.name));
    }
  } catch (const Error& error) {
    if (std::exchange(places.problem, error.what()) != error.what()) {
      m_log.warn(fmt::format("keeping the last known plans directory of {}: {}", root, error.what()));
    }
    return std::nullopt;
  }
  places.problem.clear();
  places.directory = project->policy.plans_directory;
  places.shape = plan_shape_of(project->policy);
  return project;
}

/// A merge or an editor changes a worktree's plans whether or not a session has run there.
bool Surveyor::introduce_worktrees(Database& store, const Project& project, ProjectPlaces& places) {
  if (!project.worktree || !is_within(places.directory, project.top) || m_paired.contains(project.root)) {
    return false;
  }
  add_worktree_signposts(places.signposts, *project.worktree);
  const std::string user_policy = user_policy_of(store, project.root);
  std::vector<Project> newcomers;
  try {
    for (const Worktree& worktree : worktrees_of(*project.worktree)) {
      const std::string root = normal_path(join_path(worktree.top, path_below(project.root, project.top)));
      if (m_paired.insert(root).second && !m_projects.contains(root) && is_directory(root)) {
        newcomers.push_back(load_project_under(root, user_policy));
      }
    }
  } catch (const Error& error) {
    m_log.info(fmt::format("a worktree of {} is not covered yet: {}", project.root, error.what()));
  }
  for (const Project& newcomer : newcomers) {
    introduce_project(store, newcomer, user_policy);
  }
  return !newcomers.empty();
}

bool Surveyor::visit(Database& store, ProjectPlaces& places) {
  const KnownProject& stored = places.stored;
  const bool was_gone = std::exchange(places.gone, !stored.top.empty() && is_surely_absent(stored.top));
  if (places.gone) {
    places.signposts.clear();
    // It may have been read while the folder was half removed, and so without its policy.
    places.directory.clear();
    return !was_gone && follow_renaming(store, stored);
  }
  const std::optional<Project> project =
      is_directory(stored.root) ? read_policy(store, places) : std::nullopt;
  if (!project) {
    places.signposts.insert(join_path(stored.root, k_project_policy_name));
    return false;
  }
  if (stored.root == m_own_root && (!m_introduced || stored.plans_directory.empty())) {
    introduce_project(store, *project);
    m_introduced = true;
    return true;
  }
  return introduce_worktrees(store, *project, places);
}

bool Surveyor::visit_projects(Database& store, bool reread) {
  std::map<std::string, KnownProject> known;
  // After a move, it is known under its new name.
  if (m_own_root && (!m_introduced || is_directory(*m_own_root))) {
    known[*m_own_root] = {.root = *m_own_root};
  }
  for (const KnownProject& project : known_projects(store)) {
    known[project.root] = project;
  }
  std::erase_if(m_projects, [&](const auto& entry) { return !known.contains(entry.first); });
  std::vector<ProjectPlaces*> due;
  for (const auto& [root, project] : known) {
    ProjectPlaces& places = m_projects[root];
    if (std::exchange(places.stored, project) != project || reread) {
      due.push_back(&places);
    }
  }
  m_paired.clear();
  bool changed = false;
  for (ProjectPlaces* places : due) {
    changed |= visit(store, *places);
  }
  return changed;
}

Coverage Surveyor::coverage_of_projects() const {
  std::set<int64_t> living_repositories;
  for (const auto& [root, places] : m_projects) {
    if (!places.gone) {
      living_repositories.insert(places.stored.repository);
    }
  }
  Coverage coverage;
  for (const auto& [root, places] : m_projects) {
    const KnownProject& stored = places.stored;
    for (const std::string& directory : {stored.plans_directory, places.directory}) {
      if (!directory.empty() && !(places.gone && is_within(directory, stored.top))) {
        PlanShape& shape = coverage.directories[directory];
        shape = std::max(shape, places.shape);
      }
    }
    coverage.signposts.insert(places.signposts.begin(), places.signposts.end());
    if (places.gone) {
      coverage.gone_folders.insert(stored.top);
    }
    // A removed worktree is forgotten, but a whole repository may come back.
    if (places.gone && !living_repositories.contains(stored.repository)) {
      coverage.signposts.insert(stored.top);
    }
  }
  return coverage;
}

Coverage Surveyor::survey(Database& store, bool reread) {
  // Each round can bring the next to light: its own project, that one's worktrees, and their policies.
  constexpr int k_most_rounds = 4;
  for (int round = 0; round < k_most_rounds && visit_projects(store, reread && round == 0); ++round) {
  }
  Coverage coverage = coverage_of_projects();
  visit_strays(store, coverage, [&](const std::string& path) {
    coverage.stray_folders.emplace(parent_of(path));
    coverage.stray_hashes.push_back(std::hash<std::string_view>()(path));
  });
  std::ranges::sort(coverage.stray_hashes);
  return coverage;
}

}  // namespace planguard
