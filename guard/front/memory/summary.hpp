#pragma once

#include <string>
#include <string_view>

#include "guard/app/memory/memory.hpp"

// The memory in words, for the terminal and for /worklog. Users' text is made printable.
namespace planguard {

/// Sets a heading off, where that can be shown.
using Emphasis = std::string (*)(std::string_view heading);

/// A few lines for each part that has something, each after an empty line.
std::string memory_summary_text(const MemoryOverview& overview, Emphasis emphasis);

/// "Added todo 007: The title"
std::string entry_report(std::string_view verb, const Entry& entry);
std::string archive_report(size_t count);
std::string document_report(const WorklogDocument& document, const std::string& root);
/// The heading, and the text below it.
std::string log_text(const Entry& log);

}  // namespace planguard
