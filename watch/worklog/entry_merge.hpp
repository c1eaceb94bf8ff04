#pragma once

#include <string>

#include "watch/worklog/entry.hpp"

namespace planguard {

/// Two copies of one entry as one, under the id of `ours`. In each field the later value wins. Where both
/// changed it, texts are joined, closed wins over open and a high priority over a low one, and the title that
/// loses becomes a note.
Entry merged_entry(const Entry& ours, const Entry& theirs);

/// An edit by hand, or by another program, leaves no mark in the file. This gives `theirs`, as read from
/// `folder`, the history that it must have had, and keeps that in `ours` for the next such edit.
void account_for_hand_edits(Entry& ours, Entry& theirs, const std::string& folder);

}  // namespace planguard
