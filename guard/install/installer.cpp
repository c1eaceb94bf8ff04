#include "guard/install/installer.hpp"

#include "policy/text/path.hpp"
#include "policy/text/text.hpp"
#include "watch/disk/environment.hpp"
#include "watch/disk/links.hpp"
#include "watch/project/project.hpp"

namespace planguard {

Site current_site(bool global) {
  return {.global = global,
          .root = find_project_root(working_directory()),
          .home = home_directory(),
          .binary = own_executable()};
}

std::string init_command(std::string_view host, const Site& site) {
  return concat("planguard init --host ", host, site.global ? " --global" : "");
}

std::string provide_shell_link(const Site& site, Changes& changes) {
  constexpr std::string_view name = "planguard-shell";
  std::string link = join_path(parent_of(site.binary), name);
  if (real_path(link) != site.binary) {
    link = join_path(data_directory(), name);
    changes.link(link, site.binary);
  }
  return link;
}

}  // namespace planguard
