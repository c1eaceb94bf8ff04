#include "guard/app/judge/protected_files.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "guard/hosts/shared/user_folders.hpp"
#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

/// Protected in any folder, since a host or a later session may start there.
constexpr std::array<std::string_view, 4> k_project_files{
    "/.planguard.yaml", "/.opencode/plugins/planguard.js", "/.claude/settings.local.json",
    "/.codex/hooks.json"};

bool is_same_file(const std::string& one, const std::string& other) {
  struct stat first {};
  struct stat second {};
  return stat(one.c_str(), &first) == 0 && stat(other.c_str(), &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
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

bool ProtectedFiles::include(const std::string& path) const {
  return is_within(path, m_data_directory) ||
         std::find(m_files.begin(), m_files.end(), path) != m_files.end() ||
         std::any_of(k_project_files.begin(), k_project_files.end(),
                     [&](std::string_view name) { return path.ends_with(name); }) ||
         (std::find(m_general_settings.begin(), m_general_settings.end(), path) != m_general_settings.end() &&
          loads_planguard(path));
}

bool ProtectedFiles::include(const WriteTarget& target) const {
  if (m_files.empty()) {
    return false;
  }
  const auto is_target = [&](const std::string& file) { return is_same_file(file, target.real); };
  return include(target.real) ||
         std::any_of(target.aliases.begin(), target.aliases.end(),
                     [&](const std::string& alias) { return include(alias); }) ||
         (target.hard_linked &&
          (std::any_of(m_files.begin(), m_files.end(), is_target) || is_target(store_path())));
}

}  // namespace planguard
