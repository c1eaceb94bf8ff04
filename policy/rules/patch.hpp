#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// The three parsers of the "*** Begin Patch" format disagree on which lines are headers.
enum class PatchDialect { codex, opencode_v1, opencode_v2 };

struct PatchReading {
  /// As written, with both ends of each move.
  std::vector<std::string> paths;
  /// It names an environment, so its paths may be on another machine.
  bool foreign = false;
  /// Why this dialect would reject it, by line number and never by quoting it; else empty.
  std::string problem;
};

PatchReading read_patch(std::string_view text, PatchDialect dialect);

}  // namespace planguard
