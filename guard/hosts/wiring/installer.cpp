#include "guard/hosts/wiring/installer.hpp"

#include "guard/sandbox/confine.hpp"
#include "policy/base/path.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/links.hpp"

namespace planguard {

std::string provide_shell_link(const Site& site, Changes& changes) {
  std::string link = join_path(parent_of(site.binary), k_shell_name);
  if (real_path(link) != site.binary) {
    link = join_path(data_directory(), k_shell_name);
    changes.link(link, site.binary);
  }
  return link;
}

}  // namespace planguard
