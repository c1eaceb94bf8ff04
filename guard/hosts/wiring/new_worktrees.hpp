#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/hosts/wiring/changes.hpp"
#include "guard/hosts/wiring/site.hpp"

// Wiring lies in files that git does not carry into a new worktree. So the repository keeps a list of what is
// wired, and a git hook has each new worktree inherit it.
namespace planguard {

/// One `init` in a repository.
struct Wiring {
  std::string host;
  /// As `Site::folder`.
  std::string folder;
  /// Git's name for the linked worktree where it was run; empty for the main checkout.
  std::string origin;

  bool operator==(const Wiring&) const = default;
};

/// What running `init` for `host` at `site`, which has a worktree, puts on the list.
Wiring wiring_of(std::string_view host, const Site& site);

std::vector<Wiring> read_wirings(const Worktree& worktree, const Changes& changes = {});
/// Plans the list and the hook; for an empty list, their removal. A hook of the user's own stays.
void write_wirings(const Site& site, const std::vector<Wiring>& wirings, Changes& changes);

/// Why git will not run planguard for a new worktree, if it will not, with the cure.
std::optional<std::string> obstacle_to_inheriting(std::string_view host, const Site& site,
                                                  const Changes& changes = {});

}  // namespace planguard
