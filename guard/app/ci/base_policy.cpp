#include "guard/app/ci/base_policy.hpp"

#include <algorithm>
#include <set>

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"

namespace planguard {

BasePolicy::BasePolicy(const Git& git, const Worktree& worktree, const Branch& branch, const std::string& cwd)
    : m_project{.home = environment_variable("HOME").value_or("/nonexistent"),
                .worktree = worktree,
                .top = worktree.top} {
  read_files(git, branch, cwd);
  m_project.files = files_above(cwd);
  m_project.root = m_project.files.empty() ? m_project.top : m_project.files.back().folder;
  // The worktree is the branch's, so none of its links has a say.
  m_surroundings = {.root = m_project.root,
                    .home = m_project.home,
                    .variable = environment_variable,
                    .real_path = [](const std::string& path) { return path; },
                    .exists = [](const std::string& /*path*/) { return false; },
                    .top = m_project.top,
                    .top_name = repository_name(worktree)};
  m_project.policy = parse_policy(m_project.files, m_surroundings);
  read_signers(git, branch);
}

void BasePolicy::read_files(const Git& git, const Branch& branch, const std::string& cwd) {
  const std::string& top = m_project.top;
  std::set<std::string, std::less<>> folders{top};
  const auto add_folders = [&](std::string_view folder) {
    for (; !folders.contains(folder); folder = parent_of(folder)) {
      folders.emplace(folder);
    }
  };
  add_folders(cwd);
  for (const std::string& path : branch.changed) {
    add_folders(parent_of(join_path(top, path)));
  }
  std::vector<std::string> names;
  names.reserve(folders.size());
  for (const std::string& folder : folders) {
    names.push_back(
        fmt::format("{}:{}", branch.base, path_below(join_path(folder, k_project_policy_name), top)));
  }
  std::vector<GitBlob> blobs = read_blobs(git, names, k_max_policy_size);
  auto blob = blobs.begin();
  for (auto folder = folders.begin(); folder != folders.end(); ++folder, ++blob) {
    const std::string name = join_path(*folder, k_project_policy_name);
    if (std::optional<std::string>& bytes = blob->bytes) {
      m_files.emplace(*folder, PolicyFile{name, std::move(*bytes), false, *folder});
    } else if (blob->exists) {
      throw Error(ErrorCode::invalid_policy, fmt::format("{} at the base is larger than the limit of {}",
                                                         name, size_in_words(k_max_policy_size)));
    }
  }
}

void BasePolicy::read_signers(const Git& git, const Branch& branch) {
  const std::string& file = m_project.policy.team.signers;
  if (file.empty()) {
    return;
  }
  const auto bytes =
      is_within(file, m_project.top)
          ? read_blobs(git, {fmt::format("{}:{}", branch.base, path_below(file, m_project.top))},
                       k_max_policy_size)
                .front()
                .bytes
          : read_file(file, k_max_policy_size);
  if (!bytes) {
    throw Error(ErrorCode::invalid_policy,
                fmt::format("team.signers names {}, which the base does not have. Merge that file first",
                            short_path(file, m_project.top, m_project.home)));
  }
  m_signers.emplace(*bytes, [this, git, base = branch.base, file] {
    return is_within(file, m_project.top) ? signers_in_history(git, base, path_below(file, m_project.top))
                                          : "";
  });
}

std::vector<PolicyFile> BasePolicy::files_above(std::string_view folder) const {
  std::vector<PolicyFile> files =
      folder == m_project.top ? std::vector<PolicyFile>() : files_above(parent_of(folder));
  if (const auto own = m_files.find(folder); own != m_files.end()) {
    files.push_back(own->second);
  }
  return files;
}

const Policy& BasePolicy::policy_for(const std::string& absolute) {
  std::string_view folder = parent_of(absolute);
  while (folder != m_project.top && !m_files.contains(folder)) {
    folder = parent_of(folder);
  }
  const auto [entry, is_new] = m_policies.try_emplace(std::string(folder));
  for (const PolicyFile& file : is_new ? files_above(folder) : std::vector<PolicyFile>()) {
    std::ranges::move(parse_agent_rules(file, m_surroundings), std::back_inserter(entry->second.agents));
  }
  return entry->second;
}

}  // namespace planguard
