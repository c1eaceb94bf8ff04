#include "guard/hosts/wiring/installer.hpp"

#include "guard/sandbox/confine.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/links.hpp"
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
  throw Error(ErrorCode::invalid_argument,
              fmt::format("there is no host {}. See: planguard init --help", host));
}

std::string init_command(std::string_view host, const Site& site) {
  return fmt::format("planguard init --host {}{}", host, site.global ? " --global" : "");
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
