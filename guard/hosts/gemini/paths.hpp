#pragma once

#include <string>
#include <vector>

// How Gemini's file tools read a path. The results are absolute.
namespace planguard {

/// In plan mode, a relative path that does not lead into the plans folder starts there.
std::string gemini_plan_mode_path(const std::string& path, const std::string& cwd,
                                  const std::string& plans_folder);

/// Outside plan mode: each file that the path may mean. With `searches`, as for `replace`, a relative path
/// that names no file means one below `cwd` whose path ends in it.
std::vector<std::string> gemini_path_readings(const std::string& path, const std::string& cwd, bool searches);

}  // namespace planguard
