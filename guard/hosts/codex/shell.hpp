#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "guard/hosts/request.hpp"

namespace planguard {

struct ShellPatch {
  /// Of a leading `cd`, or empty.
  std::string_view directory;
  std::string_view patch;
};

/// Reads `[cd DIR &&] apply_patch <<EOF ... EOF`, which Codex applies itself. Nothing for a command that a
/// shell could read as anything more.
std::optional<ShellPatch> patch_in_command(std::string_view command);

/// A file of command rules in force in `directory`, or empty. Such rules would not match a rewritten command.
std::string codex_rules_file(const std::string& directory);

}  // namespace planguard
