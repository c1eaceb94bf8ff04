#include "guard/app/setup/init.hpp"

#include <algorithm>
#include <set>

#include "guard/app/setup/repository_wiring.hpp"
#include "guard/app/setup/turn.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "guard/hosts/wiring/mcp_advice.hpp"
#include "guard/hosts/wiring/new_worktrees.hpp"
#include "guard/hosts/wiring/wired_places.hpp"
#include "guard/sandbox/confine.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file_info.hpp"
#include "watch/os/links.hpp"
#include "watch/project/project.hpp"
#include "watch/store/projects.hpp"
#include "watch/store/store.hpp"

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
    if ((named.contains(installer) && (!request.everywhere || installer->is_wired(site))) ||
        ((request.all || (request.everywhere && named.empty())) &&
         (installer->is_wired(site) || (!request.remove && !trace_of(*installer, scopes).empty())))) {
      chosen.push_back(installer);
    }
  }
  if (chosen.empty() && !request.remove) {
    throw Error(ErrorCode::not_found,
                "found no host on PATH or by its settings folder. Name one with --host");
  }
  return chosen;
}

Site site_of_place(const std::string& place) {
  return place == k_global_place ? site_at(real_path(home_directory()), true) : site_at(place);
}

/// A host whose settings cannot be read may be wired.
std::vector<std::string> hosts_wired_in(const std::string& place) {
  std::vector<std::string> hosts;
  const std::vector<Site> site = {site_of_place(place)};
  for (const Installer* installer : all_installers()) {
    if (!wired_scopes(*installer, site).empty()) {
      hosts.emplace_back(installer->identity().host);
    }
  }
  return hosts;
}

/// Also brings the list of wired places up to date. A folder that is absent may be on a disk that is.
void carry_out(const Changes& changes, const std::vector<Site>& sites, bool forgets_absent = false) {
  refuse_if_confined("init");
  std::vector<std::string> kept_folders = {home_directory(), config_home()};
  std::ranges::transform(sites, std::back_inserter(kept_folders), &Site::root);
  changes.apply(kept_folders);
  std::vector<std::string> places = read_wired_places();
  for (const Site& site : sites) {
    // Worktrees come and go, and are unwired with their main checkout.
    const std::string place = site.global                                ? k_global_place
                              : hosts_wired_in(site.main_root()).empty() ? site.root
                                                                         : site.main_root();
    if (std::ranges::count(places, place) == 0) {
      places.push_back(place);
    }
  }
  std::erase_if(places, [&](const std::string& place) {
    return place == k_global_place || is_directory(place) ? hosts_wired_in(place).empty() : forgets_absent;
  });
  write_wired_places(places);
}

std::vector<Site> sites_for(const InitRequest& request) {
  std::vector<Site> sites = {site_around(request.directory, request.global)};
  for (const WiredPlace& wired : request.everywhere ? find_wired_places() : std::vector<WiredPlace>()) {
    if (wired.place != (request.global ? k_global_place : sites.front().root)) {
      sites.push_back(site_of_place(wired.place));
    }
  }
  return sites;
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

std::vector<WiredPlace> find_wired_places() {
  const std::vector<std::string> listed = read_wired_places();
  std::set<std::string> places(listed.begin(), listed.end());
  places.emplace(k_global_place);
  try {
    // Earlier releases kept no list.
    Database store = open_store(StoreAccess::read);
    for (const KnownProject& project : known_projects(store)) {
      places.insert(project.root);
    }
  } catch (const Error&) {
    // A damaged store must not keep anyone from unwiring.
  }
  std::vector<WiredPlace> wired;
  for (const std::string& place : places) {
    // A session in the home folder finds the user's own settings there.
    if (place == k_global_place || (is_directory(place) && place != real_path(home_directory()))) {
      wired.push_back({place, hosts_wired_in(place)});
    }
  }
  std::erase_if(wired, [](const WiredPlace& place) { return place.hosts.empty(); });
  return wired;
}

std::vector<InitResult> init_hosts(const InitRequest& request) {
  const Fd turn = take_turn();
  const std::vector<Site> sites = sites_for(request);
  std::vector<InitResult> results;
  std::vector<std::string> folders;
  Changes all;
  for (const Site& site : sites) {
    for (const Installer* installer : chosen_installers(request, site)) {
      Changes further;
      further.take_files(all);
      if (request.remove) {
        plan_unwiring(*installer, site, further, request.everywhere);
      } else {
        plan_wiring(*installer, site, further);
        note_mcp_servers(*installer, site, further);
        std::ranges::move(installer->folders_needed(), std::back_inserter(folders));
      }
      // Another worktree's turn may have seen to it.
      if (auto files = further.files_since(all); !files.empty() || !request.everywhere) {
        results.push_back({installer->identity(), site, std::move(files), further.notes()});
      }
      all.take_files(std::move(further));
    }
  }
  if (!request.dry_run) {
    carry_out(all, sites, request.everywhere);
    for (const std::string& folder : folders) {
      make_directories(folder, 0700);
    }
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
    carry_out(result.changes, {result.site});
  }
  return result;
}

}  // namespace planguard
