#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "watch/worklog/entry.hpp"

// The format of blockers.md and decisions.md. `kind` is one of those two.
namespace planguard {

/// Stands in a heading for a missing date, so that a title which starts with a date is not taken for it.
constexpr std::string_view k_undated = "(undated)";

std::string entry_file_name(EntryKind kind);

/// Pure. Warns, by line, of what it leaves out. An entry without a usable id has the number 0.
std::vector<Entry> read_entry_file(std::string_view text, EntryKind kind, std::vector<std::string>& warnings);

/// Reads back as the same entries, whatever their text holds.
std::string entry_file_text(const std::vector<Entry>& entries, EntryKind kind);

}  // namespace planguard
