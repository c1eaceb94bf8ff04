#include "guard/app/setup/repository_wiring.hpp"

#include <algorithm>

#include "guard/app/setup/worktrees.hpp"
#include "guard/hosts/wiring/git.hpp"
#include "guard/hosts/wiring/new_worktrees.hpp"
#include "policy/base/error.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/links.hpp"

namespace planguard {
namespace {

using Step = void (Installer::*)(const Site&, Changes&) const;

void require_utf8_paths(const Site& site) {
  for (const std::string& path : {site.binary, site.global ? site.home : site.root}) {
    if (!is_utf8(path)) {
      throw Error(
          ErrorCode::invalid_argument,
          fmt::format("{} is not UTF-8, so no host's settings or hooks can name it. Rename it.", path));
    }
  }
}

/// All of the step or none of it. Its notes would repeat those of the worktree that was named.
void plan_unasked(const Installer& installer, Step step, const Site& site, Changes& changes) {
  require_utf8_paths(site);
  Changes trial = changes;
  (installer.*step)(site, trial);
  for (const FileChange& change : trial.files_since(changes)) {
    if (!is_within(change.path, site.root)) {
      continue;
    }
    if (real_path(change.path) != change.path) {
      throw Error(ErrorCode::invalid_argument, fmt::format("{} leads through a link.", change.path));
    }
    if (is_committed(change.path)) {
      throw Error(ErrorCode::invalid_argument, fmt::format("{} is committed.", change.path));
    }
  }
  changes.take_files(std::move(trial));
}

void plan_in_twin(const Installer& installer, Step step, const Site& twin, Changes& changes) {
  try {
    plan_unasked(installer, step, twin, changes);
  } catch (const Error& error) {
    const bool wires = step == &Installer::install;
    changes.note(fmt::format("{} {} in the worktree {}: {} To see what can be done, run there: {}{}",
                             installer.identity().title, wires ? "was not wired" : "stays wired", twin.root,
                             error.what(), init_command(installer.identity().host, twin),
                             wires ? "" : " --remove"));
  }
}

}  // namespace

void plan_wiring(const Installer& installer, const Site& site, Changes& changes) {
  require_utf8_paths(site);
  installer.install(site, changes);
  if (site.global || !site.worktree) {
    return;
  }
  for (const Site& twin : site.twins()) {
    plan_in_twin(installer, &Installer::install, twin, changes);
  }
  std::vector<Wiring> wirings = read_wirings(*site.worktree, changes);
  if (Wiring own = wiring_of(installer.identity().host, site); std::ranges::count(wirings, own) == 0) {
    wirings.push_back(std::move(own));
  }
  write_wirings(site, wirings, changes);
  if (std::optional<std::string> gap = gap_in_new_worktrees(installer, site, changes)) {
    changes.note(std::move(*gap));
  }
}

void plan_unwiring(const Installer& installer, const Site& site, Changes& changes, bool in_all_worktrees) {
  installer.remove(site, changes);
  if (site.global || !site.worktree) {
    return;
  }
  const std::string_view host = installer.identity().host;
  const Wiring own = wiring_of(host, site);
  const auto is_same_project = [&](const Wiring& other) {
    return other.host == host && other.folder == own.folder;
  };
  std::vector<Wiring> wirings = read_wirings(*site.worktree, changes);
  if (std::ranges::none_of(wirings, is_same_project)) {
    return;
  }
  std::vector<Site> staying =
      std::erase(wirings, own) > 0 && !in_all_worktrees ? site.twins() : std::vector<Site>();
  std::erase_if(staying,
                [&](const Site& twin) { return std::ranges::count(wirings, wiring_of(host, twin)) == 0; });
  for (const Site& twin : staying) {
    // Worktrees share some of a host's settings.
    plan_in_twin(installer, &Installer::install, twin, changes);
    changes.note(fmt::format("The repository stays wired, since init was also run in {}.", twin.root));
  }
  if (staying.empty()) {
    for (const Site& twin : site.twins()) {
      plan_in_twin(installer, &Installer::remove, twin, changes);
    }
    std::erase_if(wirings, is_same_project);
  }
  write_wirings(site, wirings, changes);
}

void plan_inheriting(const Installer& installer, const Site& site, Changes& changes) {
  plan_unasked(installer, &Installer::install, site, changes);
}

}  // namespace planguard
