#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/config/policy.hpp"

namespace planguard {

/// On whose behalf a command runs. Either may be empty.
struct ShellOwner {
  std::string root;
  std::string plan_file;
};

/// What a confined command may change, and what it must not. Paths are absolute and free of links.
struct Boundary {
  ShellConfinement mode = ShellConfinement::automatic;
  /// A writable place may lie inside a project, where the policy says so, but never holds one.
  std::vector<std::string> projects;
  /// Plans, policies and the store. No writable place overlaps one of them.
  std::vector<std::string> sealed;
  /// Files and folders that exist. Everything else is read-only.
  std::vector<std::string> writable;
  /// Takes the place of the temp directory where that cannot be opened; else empty.
  std::string private_temp;
  std::vector<std::string> warnings;

  bool is_writable(std::string_view path) const;
  bool is_guarded(std::string_view path) const;
};

/// For a command that starts in the working directory. With a broken policy, only a private temp folder is
/// writable.
Boundary draw_boundary(const ShellOwner& owner);

/// Makes one new file with this content, and makes it writable. Does nothing if it exists or its place is
/// guarded.
void admit_new_file(Boundary& boundary, const std::string& path, std::string_view content);

}  // namespace planguard
