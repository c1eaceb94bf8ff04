#include "policy/rules/plan_places.hpp"

#include <algorithm>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

bool is_left_by_a_tool(std::string_view name) {
  const bool is_vims = name == "4913" || (name.starts_with('.') && name.size() > 4 &&
                                          name.substr(name.size() - 4).starts_with(".sw"));
  const bool is_emacs = name.starts_with(".#") || (name.starts_with('#') && name.ends_with('#'));
  // Claude Code saves through NAME.tmp.PID.RANDOM.
  const std::string_view ending = name.substr(std::min(name.rfind(".tmp."), name.size()));
  const std::vector<std::string_view> parts =
      ending.empty() ? std::vector<std::string_view>() : split(ending, '.');
  const bool is_staged = parts.size() == 4 && parse_integer(parts[2]) && parts[3].size() >= 6 &&
                         parts[3].find_first_not_of("0123456789abcdef") == std::string_view::npos;
  return is_vims || is_emacs || is_staged || name.ends_with('~') || contains(name, "___jb_") ||
         is_tools_folder(name) || is_one_of(name, {".DS_Store", "Thumbs.db"});
}

std::string_view without_date(std::string_view name) {
  constexpr std::string_view k_pattern = "0000-00-00-";
  const auto fits = [](char wanted, char found) {
    return wanted == '0' ? found >= '0' && found <= '9' : found == wanted;
  };
  const bool is_dated =
      name.size() > k_pattern.size() && std::ranges::equal(k_pattern, name.substr(0, k_pattern.size()), fits);
  return name.substr(is_dated ? k_pattern.size() : 0);
}

}  // namespace

PlanShape plan_shape_of(const Policy& policy) {
  return policy.plan_layout == PlanLayout::folder      ? PlanShape::folders
         : policy.plan_access == PlanAccess::directory ? PlanShape::nested_files
                                                       : PlanShape::files;
}

bool is_plan_file_name(std::string_view name) {
  return name.ends_with(".md") && !name.starts_with('.');
}

bool is_folder_plan(std::string_view plan) {
  return !plan.empty() && !plan.ends_with(".md");
}

bool is_plan_folder_name(std::string_view name) {
  return is_folder_plan(name) && !name.starts_with('.') && name != k_archive_folder;
}

bool is_tools_folder(std::string_view name) {
  return name.starts_with(".planguard") || is_one_of(name, {".git", "__pycache__"});
}

bool counts_in_folder(std::string_view name) {
  const size_t slash = name.rfind('/');
  return !is_left_by_a_tool(name.substr(slash + 1)) &&
         (slash == std::string_view::npos || std::ranges::none_of(split(name, '/'), is_tools_folder));
}

bool is_archived(std::string_view plan) {
  return is_folder_plan(plan) && file_name_of(parent_of(plan)) == k_archive_folder;
}

std::string path_before_archive(std::string_view plan) {
  return is_archived(plan) ? join_path(parent_of(parent_of(plan)), without_date(file_name_of(plan)))
                           : std::string(plan);
}

std::string plan_holding(std::string_view directory, PlanShape shape, std::string_view path) {
  if (path == directory || !is_within(path, directory)) {
    return "";
  }
  const std::string_view below = path_below(path, directory);
  if (shape != PlanShape::folders) {
    const bool counts = is_plan_file_name(file_name_of(path)) && !below.starts_with('.') &&
                        !contains(below, shape == PlanShape::files ? "/" : "/.");
    return std::string(counts ? path : "");
  }
  const size_t first_slash = below.find('/');
  const size_t start = below.substr(0, first_slash) == k_archive_folder ? first_slash + 1 : 0;
  const std::string_view folder = below.substr(0, below.find('/', start));
  return is_plan_folder_name(folder.substr(start)) ? join_path(directory, folder) : "";
}

std::string plan_holding(const Policy& policy, std::string_view path) {
  return plan_holding(policy.plans_directory, plan_shape_of(policy), path);
}

bool is_in_plan(std::string_view path, std::string_view plan) {
  return path == plan ||
         (is_folder_plan(plan) && is_within(path, plan) && counts_in_folder(path_below(path, plan)));
}

bool is_in_plan_or_archive(std::string_view path, std::string_view plan) {
  if (!is_folder_plan(plan) || is_within(path, plan)) {
    return is_in_plan(path, plan);
  }
  const std::string before = path_before_archive(plan);
  const std::string holder = plan_holding(parent_of(before), PlanShape::folders, path);
  // A name that has a date already may get no second one.
  return is_in_plan(path, holder) &&
         (path_before_archive(holder) == before || file_name_of(holder) == file_name_of(plan));
}

std::string folder_pointer_of(const Policy& policy) {
  return policy.plan_layout == PlanLayout::folder && file_name_of(policy.plans_directory) == "specs"
             ? join_path(parent_of(policy.plans_directory), ".specify/feature.json")
             : "";
}

}  // namespace planguard
