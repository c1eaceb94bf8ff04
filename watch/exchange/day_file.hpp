#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "watch/worklog/entry.hpp"

// The format of sessions/YYYY-MM-DD.md: a title, then sections under "## " headings.
namespace planguard {

/// Pure. Text before the first section becomes one.
std::vector<Entry> read_day_file(std::string_view text, const std::string& date);

/// Reads back as the same sections, whatever their text holds.
std::string day_file_text(std::vector<Entry> sections, const std::string& date);

}  // namespace planguard
