#include "watch/project/project.hpp"

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/config/parse.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/project/yaml_cache.hpp"

namespace planguard {
namespace {

/// A place that cannot be searched cannot be written either, so its own name will do.
std::string real_path_or_same(const std::string& path) {
  try {
    return real_path(path);
  } catch (const Error&) {
    return path;
  }
}

std::optional<std::string> nearest_folder_with(std::string_view start, std::string_view name) {
  for (std::string_view folder = start;; folder = parent_of(folder)) {
    if (path_exists(join_path(folder, name))) {
      return std::string(folder);
    }
    if (folder == "/") {
      return std::nullopt;
    }
  }
}

void add_policy_file(std::vector<PolicyFile>& files, const std::string& path, bool trusted, bool required) {
  try {
    if (auto bytes = read_file(path, k_max_policy_size)) {
      files.push_back({path, std::move(*bytes), trusted});
    } else if (required) {
      throw Error(ErrorCode::not_found, "there is no policy file " + path + ". Check the path");
    } else if (path_exists(path)) {
      throw Error(ErrorCode::not_found,
                  path + " is a link to nothing. Restore its target, or remove the link");
    }
  } catch (const Error& error) {
    throw Error(ErrorCode::invalid_policy, error.what());
  }
}

Project read_project(const std::string& root, const std::optional<std::string>& candidate,
                     YamlNode (*read_tree)(const PolicyFile&)) {
  Project project{root, real_path_or_same(home_directory()), {}};
  const std::string user_file = user_policy_path();
  const bool replaces_user_file = candidate && real_path_or_same(*candidate) == real_path_or_same(user_file);
  std::vector<PolicyFile> files;
  add_policy_file(files, user_file, true, replaces_user_file);
  if (candidate && !replaces_user_file) {
    add_policy_file(files, *candidate, false, true);
  } else {
    add_policy_file(files, join_path(root, k_project_policy_name), false, false);
  }
  project.policy = parse_policy(
      files, {root, project.home, environment_variable, real_path_or_same, path_exists, read_tree});
  project.policy.plans_directory = real_path_or_same(project.policy.plans_directory);
  return project;
}

}  // namespace

std::string find_project_root(const std::string& directory) {
  const std::string start = real_path(directory);
  if (auto root = nearest_folder_with(start, k_project_policy_name)) {
    return *root;
  }
  return nearest_folder_with(start, ".git").value_or(start);
}

Project load_project(const std::string& root, const std::optional<std::string>& candidate) {
  return read_project(root, candidate, read_yaml_cached);
}

Project load_project_and_cache(const std::string& root) {
  return read_project(root, std::nullopt, read_yaml_and_cache);
}

Project load_current_project() {
  return load_project(find_project_root(working_directory()));
}

}  // namespace planguard
