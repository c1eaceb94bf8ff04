#include "guard/install/installer.hpp"

#include "guard/shell/confine.hpp"
#include "policy/error.hpp"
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

const Installer& installer_for(std::string_view host) {
  for (const Installer* installer : all_installers()) {
    if (installer->identity().host == host) {
      return *installer;
    }
  }
  throw Error(ErrorCode::invalid_argument, concat("there is no host ", host, ". See: planguard init --help"));
}

std::string init_command(std::string_view host, const Site& site) {
  return concat("planguard init --host ", host, site.global ? " --global" : "");
}

std::string provide_shell_link(const Site& site, Changes& changes) {
  std::string link = join_path(parent_of(site.binary), k_shell_name);
  if (real_path(link) != site.binary) {
    link = join_path(data_directory(), k_shell_name);
    changes.link(link, site.binary);
  }
  return link;
}

}  // namespace planguard
