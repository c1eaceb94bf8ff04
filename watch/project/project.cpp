#include "watch/project/project.hpp"

#include <algorithm>
#include <cctype>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"

#include "watch/os/environment.hpp"
#include "watch/os/file_info.hpp"
#include "watch/os/links.hpp"
#include "watch/project/yaml_cache.hpp"

namespace planguard {
namespace {

/// A place that cannot be searched cannot be written either, so its own name will do.
std::string real_path_below(std::string_view real_folder, const std::string& path) {
  try {
    return follow_links(path, is_within(path, real_folder) ? real_folder : "/").real;
  } catch (const Error&) {
    return path;
  }
}

std::string real_path_or_same(const std::string& path) {
  return real_path_below("/", path);
}

/// Also true where the disk gives no answer, so that reading the file names the problem.
bool may_exist(const std::string& path) {
  try {
    return entry_info(path).has_value();
  } catch (const Error&) {
    return true;
  }
}

std::optional<std::string> nearest_folder_with(std::string_view start, std::string_view name) {
  for (std::string_view folder = start;; folder = parent_of(folder)) {
    if (entry_info(join_path(folder, name))) {
      return std::string(folder);
    }
    if (folder == "/") {
      return std::nullopt;
    }
  }
}

/// Without git the root is the top. A `.git` that git would not accept marks one only beside a policy, since
/// sandboxes leave empty ones in the temp folder.
void find_top(Project& project) {
  project.top = project.root;
  for (std::string_view folder = project.root;; folder = parent_of(folder)) {
    project.worktree = worktree_at(folder);
    if (project.worktree || path_exists(join_path(folder, ".git"))) {
      project.top = project.worktree || policy_file_of(folder, std::nullopt) ? folder : project.root;
      return;
    }
    if (folder.size() <= 1) {
      return;
    }
  }
}

/// Asks for a name that exists, in the other case. A wrong yes only refuses more.
bool folds_case(const Project& project) {
  if (project.worktree) {
    return path_exists(join_path(project.top, ".GIT"));
  }
  std::string other = project.top;
  const auto letter =
      std::find_if(other.rbegin(), other.rend(), [](unsigned char byte) { return std::isalpha(byte) != 0; });
  if (letter != other.rend()) {
    *letter ^= 'a' ^ 'A';
  }
  return (letter != other.rend() && may_exist(other)) ||
         path_exists(join_path(project.top, ".PLANGUARD.YAML"));
}

void add_policy_files(Project& project, std::string_view folder,
                      const std::optional<std::string>& candidate) {
  if (folder != project.top) {
    add_policy_files(project, parent_of(folder), std::nullopt);
  }
  if (const auto file = candidate ? candidate : policy_file_of(folder, project.worktree)) {
    project.files.push_back(read_policy(*file, folder));
  }
}

Project read_project(const std::string& root, const std::string& user_file,
                     const std::optional<std::string>& candidate, YamlNode (*read_tree)(const PolicyFile&)) {
  Project project{root, real_path_or_same(home_directory())};
  find_top(project);
  project.folds_case = folds_case(project);

  const bool replaces_user_file = candidate && real_path_or_same(*candidate) == real_path_or_same(user_file);
  if (replaces_user_file || may_exist(user_file)) {
    project.files.emplace_back(read_policy(user_file, "")).trusted = true;
  }
  project.has_candidate = candidate && !replaces_user_file;
  add_policy_files(project, root, project.has_candidate ? candidate : std::nullopt);
  Surroundings surroundings = surroundings_of(project);
  surroundings.read_tree = read_tree;
  project.policy = parse_policy(project.files, surroundings);
  project.policy.plans_directory = real_path_below(root, project.policy.plans_directory);
  return project;
}

}  // namespace

std::optional<std::string> policy_file_of(std::string_view folder, const std::optional<Worktree>& worktree) {
  std::string file = join_path(folder, k_project_policy_name);
  if (may_exist(file)) {
    return file;
  }
  if (!worktree || !worktree->is_linked() || worktree->main_checkout.empty()) {
    return std::nullopt;
  }
  file = join_path(worktree->main_checkout, path_below(file, worktree->top));
  return may_exist(file) ? std::optional(file) : std::nullopt;
}

PolicyFile read_policy(const std::string& path, std::string_view folder) {
  try {
    if (auto bytes = read_file(path, k_max_policy_size)) {
      return {path, std::move(*bytes), false, std::string(folder)};
    }
  } catch (const Error& error) {
    throw Error(ErrorCode::invalid_policy, error.what());
  }
  throw Error(ErrorCode::invalid_policy,
              path_exists(path) ? path + " is a link to nothing. Restore its target, or remove the link"
                                : "there is no policy file " + path + ". Check the path");
}

Surroundings surroundings_of(const Project& project) {
  return {project.root,
          project.home,
          environment_variable,
          real_path_or_same,
          may_exist,
          read_yaml_cached,
          project.top,
          project.worktree ? repository_name(*project.worktree) : "",
          project.folds_case};
}

std::string find_project_root(const std::string& directory) {
  const std::string start = real_path(directory);
  const auto worktree = worktree_of(start);
  if (worktree && worktree->is_linked()) {
    for (std::string_view folder = start; is_within(folder, worktree->top) && folder != "/";
         folder = parent_of(folder)) {
      if (policy_file_of(folder, worktree)) {
        return std::string(folder);
      }
    }
    const auto above = nearest_folder_with(worktree->top, k_project_policy_name);
    const auto around = above ? worktree_of(*above) : std::nullopt;
    return above && (!around || around->common_dir != worktree->common_dir) ? *above : worktree->top;
  }
  if (auto root = nearest_folder_with(start, k_project_policy_name)) {
    return *root;
  }
  return nearest_folder_with(start, ".git").value_or(start);
}

Project load_project(const std::string& root, const std::optional<std::string>& candidate) {
  return read_project(root, user_policy_path(), candidate, read_yaml_cached);
}

Project load_project_and_cache(const std::string& root) {
  return read_project(root, user_policy_path(), std::nullopt, read_yaml_and_cache);
}

Project load_project_under(const std::string& root, const std::string& user_file) {
  return read_project(root, user_file, std::nullopt, read_yaml_cached);
}

Project load_current_project() {
  return load_project(find_project_root(working_directory()));
}

}  // namespace planguard
