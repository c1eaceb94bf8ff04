#pragma once

#include <string>
#include <vector>

#include "watch/worklog/entry.hpp"

// The format of todos.json and, with `archive`, of todos.done.json.
namespace planguard {

std::string todo_file_name(bool archive);

/// Pure. Throws if the text is not such a file at all, and warns of each item that it leaves out or
/// interprets. An item without a usable id has the number 0.
std::vector<Entry> read_todo_file(const std::string& text, bool archive, std::vector<std::string>& warnings);

/// Of those `todos` that belong in the file.
std::string todo_file_text(const std::vector<Entry>& todos, bool archive);

}  // namespace planguard
