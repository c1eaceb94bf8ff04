#include "guard/hosts/wiring/installer.hpp"

#include "guard/sandbox/confine.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/links.hpp"

namespace planguard {

Findings examine_off_switches(const std::vector<std::string>& variables) {
  Findings findings;
  for (const std::string& name : variables) {
    if (is_one_of(lowercase(environment_variable(name).value_or("")), {"1", "true", "yes", "on"})) {
      findings.push_back({Finding::Level::problem,
                          fmt::format("{} is set, so the host does not load this wiring. Unset it.", name)});
    }
  }
  return findings;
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
