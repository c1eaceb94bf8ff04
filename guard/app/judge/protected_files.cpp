#include "guard/app/judge/protected_files.hpp"

#include <algorithm>
#include <array>

#include "guard/hosts/shared/user_folders.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file_info.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

/// Protected in any folder, since a host or a later session may start there.
constexpr std::array<std::string_view, 4> k_project_files{
    "/.planguard.yaml", "/.opencode/plugins/planguard.js", "/.claude/settings.local.json",
    "/.codex/hooks.json"};

/// These say where a worktree's top is, and so which rules hold below it.
bool marks_a_worktree(std::string_view path) {
  return path.ends_with("/.git") || path.ends_with("/.git/HEAD") ||
         ((path.ends_with("/commondir") || path.ends_with("/gitdir")) &&
          file_name_of(parent_of(parent_of(path))) == "worktrees");
}

bool loads_planguard(const std::string& settings) {
  const std::string text = read_file(settings, k_max_plan_size).value_or("");
  return contains(text, "planguard") && contains(text, "--host");
}

}  // namespace

ProtectedFiles::ProtectedFiles(const Project& project, std::string_view host) {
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
  for (const std::string_view name : k_project_files) {
    m_files.push_back(real(fmt::format("{}{}", project.root, name)));
  }
  for (const PolicyFile& file : project.files) {
    if (!file.trusted && parent_of(file.name) != project.root && file.name.ends_with(k_project_policy_name)) {
      m_files.push_back(real(file.name));
    }
  }
  m_files.push_back(real(user_policy_path()));
  m_files.push_back(real(opencode_user_folder() + "/plugins/planguard.js"));
  m_files.push_back(real(codex_user_folder() + "/hooks.json"));
  m_files.push_back(own_executable());
  m_data_directory = real(data_directory());
  m_general_settings = {real(claude_user_folder() + "/settings.json"),
                        real(gemini_user_folder() + "/settings.json")};
  // Gemini has no personal file in a project.
  (host == "gemini" ? m_files : m_general_settings).push_back(real(project.root + "/.gemini/settings.json"));
}

std::vector<std::string> ProtectedFiles::listed() const {
  std::vector<std::string> files = m_files;
  std::ranges::copy_if(m_general_settings, std::back_inserter(files), loads_planguard);
  return files;
}

bool ProtectedFiles::lists(const std::string& path) const {
  return !m_files.empty() &&
         (is_within(path, m_data_directory) || std::ranges::find(m_files, path) != m_files.end() ||
          (std::ranges::find(m_general_settings, path) != m_general_settings.end() && loads_planguard(path)));
}

bool ProtectedFiles::include(const std::string& path) const {
  return lists(path) || marks_a_worktree(path) ||
         std::ranges::any_of(k_project_files, [&](std::string_view name) { return path.ends_with(name); }) ||
         (path.ends_with("/.gemini/settings.json") && loads_planguard(path));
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
  return include(target.real) ||
         std::ranges::any_of(target.aliases, [&](const std::string& alias) { return include(alias); }) ||
         std::ranges::any_of(target.project_names,
                             [&](const std::string& name) { return name != target.real && lists(name); }) ||
         std::ranges::any_of(policies, leads_to_target) ||
         (target.hard_linked && (std::ranges::any_of(m_files, is_target) || is_target(store_path())));
}

}  // namespace planguard
