#pragma once

#include <string_view>

#include "watch/worklog/entry.hpp"

// An entry's notes are one text, joined by " | ". Its history tells which bars belong to a note, and which
// notes were removed.
namespace planguard {

/// Blank text adds nothing.
void add_note(Entry& entry, std::string_view text);
/// Replaces them all.
void set_notes(Entry& entry, std::string_view text);
/// Leaves `ours` with each note that either has and neither removed.
void merge_notes(Entry& ours, const Entry& theirs);

}  // namespace planguard
