#include "guard/app/judge/protected_files.hpp"

#include <algorithm>

#include "guard/hosts/registry/registry.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file_info.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

/// These say where a worktree's top is, and so which rules hold below it.
bool marks_a_worktree(std::string_view path) {
  return path.ends_with("/.git") || path.ends_with("/.git/HEAD") ||
         ((path.ends_with("/commondir") || path.ends_with("/gitdir")) &&
          file_name_of(parent_of(parent_of(path))) == "worktrees");
}

/// In any folder and under any policy, or one could be planted before a team's rules arrive.
bool is_among_records(std::string_view path) {
  return contains(path, k_records_folder) && std::ranges::count(split(path, '/'), k_records_folder) > 0;
}

bool loads_planguard(const std::string& settings) {
  const std::string text = read_file(settings, k_max_plan_size).value_or("");
  return contains(text, "planguard") && contains(text, "--host");
}

}  // namespace

ProtectedFiles::ProtectedFiles(const Project& project, std::string_view host)
    : m_folds_case(project.folds_case) {
  if (!project.policy.self_protect) {
    return;
  }
  const auto real = [&](const std::string& path) {
    try {
      return follow_links(path, is_within(path, project.root) ? project.root : project.home).real;
    } catch (const Error&) {
      return path;
    }
  };
  const auto in_project = [&](std::string_view name) {
    return real(fmt::format("{}{}", project.root, name));
  };
  m_names = {"/.planguard.yaml", "/planguard-wiring.json", "/hooks/post-index-change"};
  m_files.push_back(in_project(m_names[0]));
  for (const Host* row : all_hosts()) {
    const GuardFiles files = row->guard_files == nullptr ? GuardFiles() : row->guard_files();
    std::ranges::copy(files.in_any_project, std::back_inserter(m_names));
    std::ranges::copy(files.project_settings, std::back_inserter(m_settings_names));
    std::ranges::transform(files.in_any_project, std::back_inserter(m_files), in_project);
    std::ranges::transform(files.of_user, std::back_inserter(m_files), real);
    std::ranges::transform(files.general_settings, std::back_inserter(m_general_settings), real);
    std::ranges::transform(files.project_settings,
                           std::back_inserter(row->name == host ? m_files : m_general_settings), in_project);
  }
  for (const PolicyFile& file : project.files) {
    if (!file.trusted && parent_of(file.name) != project.root && file.name.ends_with(k_project_policy_name)) {
      m_files.push_back(real(file.name));
    }
  }
  m_files.push_back(real(user_policy_path()));
  if (!project.policy.team.signers.empty()) {
    m_files.push_back(real(project.policy.team.signers));
  }
  m_files.push_back(own_executable());
  m_data_directory = real(data_directory());
}

std::vector<std::string> ProtectedFiles::listed() const {
  std::vector<std::string> files = m_files;
  std::ranges::copy_if(m_general_settings, std::back_inserter(files), loads_planguard);
  return files;
}

bool ProtectedFiles::lists(const std::string& path) const {
  return !m_files.empty() &&
         (is_within(path, m_data_directory) || is_among_records(path) ||
          std::ranges::find(m_files, path) != m_files.end() ||
          (std::ranges::find(m_general_settings, path) != m_general_settings.end() && loads_planguard(path)));
}

bool ProtectedFiles::include(const std::string& path) const {
  const auto ends_it = [&](std::string_view name) { return path.ends_with(name); };
  return lists(path) || marks_a_worktree(path) || std::ranges::any_of(m_names, ends_it) ||
         (std::ranges::any_of(m_settings_names, ends_it) && loads_planguard(path));
}

bool ProtectedFiles::include_in_any_case(const std::string& path) const {
  if (!m_folds_case) {
    return include(path);
  }
  const std::string lower = folded(path);
  const auto is_it = [&](const std::string& file) { return folded(file) == lower; };
  const auto general = std::ranges::find_if(m_general_settings, is_it);
  return include(path) || include(lower) || lower.ends_with("/.git/head") ||
         is_within(lower, folded(m_data_directory)) || std::ranges::any_of(m_files, is_it) ||
         (general != m_general_settings.end() && loads_planguard(*general));
}

bool ProtectedFiles::include(const WriteTarget& target, const std::vector<std::string>& policies) const {
  if (m_files.empty()) {
    return false;
  }
  const auto is_target = [&](const std::string& file) { return is_same_file(file, target.real); };
  const auto leads_to_target = [&](const std::string& policy) {
    auto known = m_real_policies.find(policy);
    if (known == m_real_policies.end()) {
      known = m_real_policies.emplace(policy, real_path(policy)).first;
    }
    return known->second == target.real || (target.hard_linked && is_target(policy));
  };
  return include_in_any_case(target.real) ||
         std::ranges::any_of(target.aliases,
                             [&](const std::string& alias) { return include_in_any_case(alias); }) ||
         std::ranges::any_of(target.project_names,
                             [&](const std::string& name) { return name != target.real && lists(name); }) ||
         std::ranges::any_of(policies, leads_to_target) ||
         (target.hard_linked && (std::ranges::any_of(m_files, is_target) || is_target(store_path())));
}

}  // namespace planguard
