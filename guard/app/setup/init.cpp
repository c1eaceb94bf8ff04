#include "guard/app/setup/init.hpp"

#include <set>

#include "guard/app/setup/repository_wiring.hpp"
#include "guard/app/setup/turn.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "guard/hosts/wiring/mcp_advice.hpp"
#include "guard/hosts/wiring/new_worktrees.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file_info.hpp"
#include "watch/os/links.hpp"
#include "watch/project/project.hpp"

namespace planguard {
namespace {

std::string trace_of(const Installer& installer, const std::vector<Site>& sites) {
  if (std::optional<std::string> program = find_on_path(installer.identity().program)) {
    return std::move(*program);
  }
  for (const Site& site : sites) {
    if (std::string folder = installer.settings_folder(site); is_directory(folder)) {
      return folder;
    }
  }
  return "";
}

std::vector<std::string> wired_scopes(const Installer& installer, const std::vector<Site>& sites) {
  std::vector<std::string> scopes;
  for (const Site& site : sites) {
    try {
      if (installer.is_wired(site)) {
        scopes.emplace_back(site.global ? "global" : "project");
      }
    } catch (const Error&) {
      scopes.emplace_back("unreadable");
    }
  }
  return scopes;
}

/// Advice only: a policy or a settings file that cannot be read is no reason to leave the host unguarded.
void note_mcp_servers(const Installer& installer, const Site& site, Changes& changes) {
  try {
    for (std::string& advice : mcp_advice(installer, site, load_project(site.root).policy)) {
      changes.note(std::move(advice));
    }
  } catch (const Error& error) {
    changes.note(error.what());
  }
}

std::vector<const Installer*> chosen_installers(const InitRequest& request, const Site& site) {
  std::set<const Installer*> named;
  for (const std::string& host : request.hosts) {
    named.insert(&installer_for(host));
  }
  const std::vector<Site> scopes = {site_at(site.root, false), site_at(site.root, true)};
  std::vector<const Installer*> chosen;
  for (const Installer* installer : all_installers()) {
    if (named.contains(installer) ||
        (request.all &&
         (request.remove ? installer->is_wired(site) : !trace_of(*installer, scopes).empty()))) {
      chosen.push_back(installer);
    }
  }
  if (chosen.empty() && !request.remove) {
    throw Error(ErrorCode::not_found,
                "found no host on PATH or by its settings folder. Name one with --host");
  }
  return chosen;
}

void carry_out(const Changes& changes, const Site& site) {
  refuse_if_confined("init");
  changes.apply({site.root, site.home, config_home()});
}

}  // namespace

const Installer& installer_for(std::string_view host) {
  for (const Installer* installer : all_installers()) {
    if (installer->identity().host == host) {
      return *installer;
    }
  }
  throw Error(ErrorCode::invalid_argument,
              fmt::format("there is no host {}. See: planguard init --help", host));
}

std::vector<FoundHost> find_hosts(const std::string& directory) {
  const std::vector<Site> sites = {site_around(directory, false), site_around(directory, true)};
  std::vector<FoundHost> hosts;
  for (const Installer* installer : all_installers()) {
    if (std::string trace = trace_of(*installer, sites); !trace.empty()) {
      hosts.push_back({installer->identity(), std::move(trace), wired_scopes(*installer, sites)});
    }
  }
  return hosts;
}

std::vector<InitResult> init_hosts(const InitRequest& request) {
  const Fd turn = take_turn();
  const Site site = site_around(request.directory, request.global);
  std::vector<InitResult> results;
  Changes all;
  for (const Installer* installer : chosen_installers(request, site)) {
    Changes further;
    further.take_files(all);
    if (request.remove) {
      plan_unwiring(*installer, site, further);
    } else {
      plan_wiring(*installer, site, further);
      note_mcp_servers(*installer, site, further);
    }
    results.push_back({installer->identity(), site, further.files_since(all), further.notes()});
    all.take_files(std::move(further));
  }
  if (!request.dry_run) {
    carry_out(all, site);
  }
  return results;
}

Inheritance inherit_wiring(const std::string& directory, bool dry_run) {
  const Fd turn = take_turn();
  Inheritance result{site_at(real_path(directory)), {}, {}};
  if (!result.site.worktree) {
    return result;
  }
  const Worktree worktree = *result.site.worktree;
  result.site.root = worktree.top;
  std::set<std::pair<std::string, std::string>> done;
  for (const Wiring& wiring : read_wirings(worktree)) {
    Site site = result.site;
    site.root = normal_path(join_path(worktree.top, wiring.folder));
    if (!done.emplace(wiring.host, wiring.folder).second || !is_within(site.root, worktree.top) ||
        !is_directory(site.root)) {
      continue;
    }
    try {
      plan_inheriting(installer_for(wiring.host), site, result.changes);
    } catch (const Error& error) {
      result.failures.push_back(
          fmt::format("planguard did not wire {} in {}: {} To see what can be done, run there: {}",
                      wiring.host, site.root, error.what(), init_command(wiring.host, site)));
    }
  }
  if (!dry_run) {
    carry_out(result.changes, result.site);
  }
  return result;
}

}  // namespace planguard
