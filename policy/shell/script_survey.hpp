#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// What a planner's script says about its use of the scratch layer. Nothing is allowed or denied by it.
struct ScriptSurvey {
  /// It does nothing but read and run tools, as `cd app && npm ci && npm test | tail` does. So it handles no
  /// files itself, and gives no tool code to run. A file that comes and goes under it is a tool's own.
  bool only_runs_tools = false;
  /// All that could be the name of a file or folder, in code and here-documents too. Empty if it only runs
  /// tools.
  std::set<std::string, std::less<>> names;
  /// The programs that it starts, as far as they could build something.
  std::vector<std::string> tools;
  /// It may put files into the project with their old times.
  bool restores_files = false;
  bool sets_modes = false;
  bool stashes = false;
  bool may_push = false;
  /// A tool is run in the temp folder, or is given a place there.
  bool may_build_in_temp = false;
};

/// Sees through a shell that is given the whole script with `-c`. `writable` are the places outside the
/// layer.
ScriptSurvey survey_script(std::string_view script, const std::vector<std::string>& writable);

}  // namespace planguard
