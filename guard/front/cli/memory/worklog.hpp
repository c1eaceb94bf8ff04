#pragma once

#include "guard/app/memory/memory.hpp"
#include "guard/front/cli/command.hpp"

// What the files of `checkpoint` and `worklog` share.
namespace planguard {

/// Of the working directory's project.
Memory memory_here();
/// Absolute, or empty if no DIR was given.
std::string folder_operand(const Arguments& arguments);
Json entries_json(const std::vector<Entry>& entries);

/// Throws unless the argument `name` is an id of this kind.
EntryId id_of(const Arguments& arguments, EntryKind kind, std::string_view name = "ID");

int list_entries(const Arguments& arguments, EntryKind kind);
int show_entry(const Arguments& arguments, EntryKind kind);

/// `worklog todo`, `blocker` and `decision`.
Commands worklog_entry_commands();
/// `worklog log`, `close` and `doc`.
Commands worklog_day_commands();

}  // namespace planguard
