#pragma once

#include <string>
#include <vector>

#include "watch/exchange/reading.hpp"
#include "watch/memory/entry.hpp"
#include "watch/store/database.hpp"

// The .worklog/ folder, as opencode-worklog lays it out. `folder` is absolute and normal.
namespace planguard {

struct WorklogReading : Reading {
  std::vector<Entry> entries;
};

/// Throws if the folder has none of the files.
WorklogReading read_worklog_folder(const std::string& folder);

/// Returns the paths of the files. Unless forced, it writes none of them if one is there that it did not
/// write itself, or that has been edited since.
std::vector<std::string> export_worklog(Database& store, const std::string& root, const std::string& folder,
                                        bool force);

}  // namespace planguard
