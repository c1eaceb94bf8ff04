#pragma once

#include <optional>
#include <string_view>

// What starts and ends CommonMark's blocks. Each function takes a line without its indentation.
namespace planguard {

bool is_blank_line(std::string_view line);
/// 1 to 6 for "# Title" to "###### Title", else 0.
size_t heading_level(std::string_view line);
bool is_heading_underline(std::string_view line);
bool is_thematic_break(std::string_view line);

/// The run of backticks or tildes that opens a code block, or empty.
std::string_view opening_fence(std::string_view line);
bool closes_fence(std::string_view line, std::string_view fence);

/// The length of "-" or "12.", or 0. Fewer of them can interrupt a paragraph.
size_t list_marker_size(std::string_view line, bool in_paragraph);

/// If the line opens raw HTML: what ends it, or empty if a blank line does.
std::optional<std::string_view> html_block_end(std::string_view line, bool in_paragraph);

}  // namespace planguard
