#pragma once

#include <functional>
#include <string>
#include <vector>

#include "watch/exchange/reading.hpp"
#include "watch/store/database.hpp"
#include "watch/worklog/merge.hpp"

// The .worklog/ folder, as opencode-worklog lays it out. `folder` is absolute and normal.
namespace planguard {

constexpr std::string_view k_days_folder = "sessions";

struct WorklogImport {
  Reading reading;
  MergeReport report;
};

/// Gets the count of entries saved so far, and of all that are to be.
using ImportProgress = std::function<void(size_t done, size_t total)>;

/// Throws if the folder has none of the files. One that is cut short can be repeated.
WorklogImport import_worklog(Database& store, const std::string& root, const std::string& folder,
                             const ImportProgress& progress = {});

/// Returns the paths of the four files of entries, and of the days that changed. Unless forced, it writes
/// nothing if that would drop text which it did not write itself.
std::vector<std::string> export_worklog(Database& store, const std::string& root, const std::string& folder,
                                        bool force);

}  // namespace planguard
