#include "guard/app/review/linked_files.hpp"

#include <algorithm>
#include <array>

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "policy/rules/plan_places.hpp"
#include "watch/os/links.hpp"
#include "watch/plans/folder_scan.hpp"
#include "watch/plans/recording.hpp"
#include "watch/project/git.hpp"
#include "watch/project/places.hpp"

namespace planguard {
namespace {

Destination destination_of_link(const PlanTarget& from, std::string_view path) {
  const Project& project = from.project;
  // Agents write "src/a.ts:12".
  const size_t colon = path.rfind(':');
  const bool has_line = colon != std::string_view::npos &&
                        path.find_first_not_of("0123456789-", colon + 1) == std::string_view::npos;
  const std::string_view name = has_line ? path.substr(0, colon) : path;
  const std::string_view folder =
      is_folder_plan(from.path) ? std::string_view(from.path) : parent_of(from.path);
  for (const std::string& place :
       {join_path(folder, name), join_path(project.root, name), fmt::format("{}/{}", project.top, name)}) {
    const std::string normal = normal_path(place);
    const bool is_near = is_within(normal, project.top) || is_within(normal, folder);
    if (is_near && !contains(name, std::string_view("\0", 1)) && is_regular_file(normal)) {
      return follow_links(normal);
    }
  }
  throw Error(ErrorCode::not_found, fmt::format("the repository has no file {}", name));
}

/// By any agent's rule, in any policy on the way to it.
bool is_matched_by_deny_rule(Places& places, const std::string& path) {
  const auto matches = [&](const PathRule& rule) { return rule.glob.matches(path); };
  return std::ranges::any_of(places.policy_for(path).agents, [&](const AgentRules& rules) {
    return std::ranges::any_of(rules.deny, matches) && std::ranges::none_of(rules.exceptions, matches);
  });
}

std::string read_if_shared(const Project& project, const Destination& file, size_t limit) {
  constexpr std::chrono::seconds k_patience{5};
  const auto refusal = [&](std::string_view reason) {
    return Error(ErrorCode::denied,
                 fmt::format("this page does not show {}, since {}. Open it in your editor",
                             short_path(file.real, project.top, project.home), reason));
  };
  if (!project.worktree || !is_within(file.real, project.top)) {
    throw refusal("it is not in the plan's repository");
  }
  Places places(project);
  const auto is_denied = [&](const std::string& name) { return is_matched_by_deny_rule(places, name); };
  if (is_denied(file.real) || std::ranges::any_of(file.aliases, is_denied)) {
    throw refusal("a deny rule matches it");
  }
  if (Git(project.top, k_patience)
          .output({"ls-files", "--cached", "--others", "--exclude-standard", "--",
                   fmt::format(":(literal){}", path_below(file.real, project.top))})
          .empty()) {
    throw refusal("git would not track it");
  }
  return read_file(file.real, limit).value_or("");
}

}  // namespace

LinkedFile follow_plan_link(Database& store, const PlanTarget& from, const std::string& path) {
  const Destination file = destination_of_link(from, path);
  const bool is_plan =
      find_plan(store, file.real) || (parent_of(file.real) == from.project.policy.plans_directory &&
                                      is_plan_file_name(file_name_of(file.real)));
  if (is_plan && record_plan(store, file.real).plan.present) {
    return {file.real};
  }

  if (const std::string folder = plan_holding(from.project.policy, file.real);
      is_folder_plan(folder) && (!is_archived(folder) || find_plan(store, folder)) &&
      is_in_plan(file.real, folder) && record_plan(store, folder).plan.present) {
    return {folder, std::string(path_below(file.real, folder))};
  }

  std::string text = decode_text(read_if_shared(from.project, file, 2 * k_mebibyte));
  std::string name(path_below(file.real, from.project.top));
  if (text.find('\0') != std::string::npos) {
    throw Error(ErrorCode::invalid_argument, fmt::format("{} is not text. Open it in another program", name));
  }
  return {"", std::move(name), std::move(text)};
}

LinkedImage linked_image(const PlanTarget& from, const std::string& path) {
  constexpr std::array<std::pair<std::string_view, const char*>, 7> k_image_types{
      {{".png", "image/png"},
       {".jpg", "image/jpeg"},
       {".jpeg", "image/jpeg"},
       {".gif", "image/gif"},
       {".webp", "image/webp"},
       {".avif", "image/avif"},
       {".svg", "image/svg+xml"}}};
  const Destination file = destination_of_link(from, path);
  for (const auto& [ending, content_type] : k_image_types) {
    if (lowercase(file.real).ends_with(ending)) {
      return {content_type, read_if_shared(from.project, file, 10 * k_mebibyte)};
    }
  }
  throw Error(ErrorCode::invalid_argument,
              fmt::format("{} is not a PNG, JPEG, GIF, WebP, AVIF or SVG image", path));
}

}  // namespace planguard
