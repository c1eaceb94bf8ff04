#pragma once

#include <optional>
#include <string>
#include <vector>

namespace planguard {

/// Ends in ".md" and is not hidden, which leaves out editors' temporary and lock files.
bool is_plan_file_name(std::string_view name);

/// The plan files in a plans directory; with `nested`, in its subfolders too. Adds to `problems` why any
/// folder could not be read.
std::vector<std::string> plan_files_in(const std::string& directory, bool nested,
                                       std::vector<std::string>& problems);
/// For a caller that finds a stored plan's problem by looking at the plan.
std::vector<std::string> plan_files_in(const std::string& directory, bool nested);

/// Changes whenever the file does. Nothing only if it is absent. A plan whose stored stamp equals this needs
/// no reading.
std::optional<std::string> file_stamp(const std::string& path);

}  // namespace planguard
