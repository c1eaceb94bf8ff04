#include "guard/app/setup/worktrees.hpp"

#include <algorithm>

#include "guard/hosts/registry/registry.hpp"
#include "guard/hosts/wiring/new_worktrees.hpp"
#include "policy/base/error.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

bool is_wired_globally(const Installer& installer, Site site) {
  site.global = true;
  return installer.is_wired(site);
}

}  // namespace

std::optional<Site> guarding_site(const Installer& installer, const Site& site) {
  for (const std::string& root : installer.roots_read(site)) {
    if (Site candidate = root == site.root ? site : site_at(root); installer.is_wired(candidate)) {
      return candidate;
    }
  }
  return std::nullopt;
}

std::vector<UnguardedWorktree> unguarded_worktrees(const Installer& installer, const Site& site) {
  if (!site.worktree) {
    return {};
  }
  const Installer::Identity host = installer.identity();
  bool is_meant = std::ranges::any_of(read_wirings(*site.worktree), [&](const Wiring& wiring) {
    return wiring.host == host.host && wiring.folder == site.folder();
  });
  std::vector<Site> sites = site.twins();
  if (sites.empty()) {
    return {};
  }
  sites.insert(sites.begin(), site);
  std::vector<UnguardedWorktree> unguarded;
  for (const Site& each : sites) {
    std::string cause;
    try {
      if (is_wired_globally(installer, each) || guarding_site(installer, each)) {
        is_meant = true;
        continue;
      }
    } catch (const Error& error) {
      cause = fmt::format(" ({})", error.what());
    }
    unguarded.push_back(
        {std::string(host.host), each.root,
         fmt::format("{} is not guarded in the worktree {}{}. Run: cd {} && {}", host.title, each.root, cause,
                     shell_quoted(each.root), init_command(host.host, each))});
  }
  return is_meant ? unguarded : std::vector<UnguardedWorktree>();
}

std::vector<UnguardedWorktree> unguarded_worktrees(const std::string& directory) {
  const Site site = site_around(directory, false);
  std::vector<UnguardedWorktree> all;
  for (const Installer* installer : all_installers()) {
    std::ranges::move(unguarded_worktrees(*installer, site), std::back_inserter(all));
  }
  return all;
}

std::optional<std::string> gap_in_new_worktrees(const Installer& installer, const Site& site,
                                                const Changes& changes) {
  const bool uses_jujutsu = is_directory(join_path(site.worktree ? site.worktree->top : site.root, ".jj"));
  if (site.global || (!uses_jujutsu && (!site.worktree || installer.reaches_new_worktrees(site))) ||
      is_wired_globally(installer, site)) {
    return std::nullopt;
  }
  if (uses_jujutsu) {
    return fmt::format(
        "{} is not guarded in the other workspaces of `jj workspace add`, which git does not know of. "
        "Run init in each, or: {} --global",
        installer.identity().title, init_command(installer.identity().host, site));
  }
  const std::optional<std::string> obstacle =
      obstacle_to_inheriting(installer.identity().host, site, changes);
  if (!obstacle) {
    return std::nullopt;
  }
  return fmt::format("{} will not be guarded in a new worktree. {}", installer.identity().title, *obstacle);
}

}  // namespace planguard
