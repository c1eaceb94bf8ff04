#pragma once

#include "guard/hosts/wiring/installer.hpp"

// Wiring a project wires it in every worktree of its repository. What fails in another worktree becomes a
// note, and does not keep this one unguarded.
namespace planguard {

void plan_wiring(const Installer& installer, const Site& site, Changes& changes);

/// Unwires all worktrees. If `init` was run both here and in another, only this one, unless
/// `in_all_worktrees`.
void plan_unwiring(const Installer& installer, const Site& site, Changes& changes, bool in_all_worktrees);

/// Wires a worktree that nobody named. Its branch may be anyone's, so this throws rather than change a
/// committed file or follow a link out of it.
void plan_inheriting(const Installer& installer, const Site& site, Changes& changes);

}  // namespace planguard
