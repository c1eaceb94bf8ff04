#include "guard/hosts/wiring/site.hpp"

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/links.hpp"
#include "watch/project/project.hpp"

namespace planguard {

std::string Site::folder() const {
  return std::string(worktree && root != worktree->top ? path_below(root, worktree->top) : "");
}

std::string Site::main_root() const {
  const bool has_main = worktree && worktree->is_linked() && is_directory(worktree->main_checkout);
  return has_main ? normal_path(join_path(worktree->main_checkout, folder())) : root;
}

std::vector<std::string> Site::folders_up_to(std::string_view last) const {
  std::vector<std::string> folders = {root};
  while (folders.back() != last && folders.back() != "/") {
    folders.emplace_back(std::string(parent_of(folders.back())));
  }
  return folders;
}

std::vector<std::string> Site::folders_in_worktree() const {
  return folders_up_to(worktree ? worktree->top : root);
}

std::vector<Site> Site::twins() const {
  std::vector<Site> sites;
  for (const Worktree& other : worktree ? worktrees_of(*worktree) : std::vector<Worktree>()) {
    Site twin = *this;
    twin.root = normal_path(join_path(other.top, folder()));
    twin.worktree = other;
    if (twin.root != root && is_directory(twin.root) && real_path(twin.root) == twin.root) {
      sites.push_back(std::move(twin));
    }
  }
  return sites;
}

Site site_at(const std::string& root, bool global) {
  return {.global = global,
          .root = root,
          .home = home_directory(),
          .binary = own_executable(),
          .worktree = worktree_of(root)};
}

Site site_around(const std::string& directory, bool global) {
  return site_at(find_project_root(directory), global);
}

std::string init_command(std::string_view host, const Site& site) {
  return fmt::format("planguard init --host {}{}", host, site.global ? " --global" : "");
}

}  // namespace planguard
