#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The Markdown of the worklog and the handoff document is a line format: headings and "**Label:** text"
// lines. A Markdown parser would run consecutive fields into one paragraph, and lose how their text was
// written.
namespace planguard {

struct FormatLine {
  enum class Kind {
    text,
    /// Within a fenced block, or one of its fences.
    code,
    heading,
    field,
    rule,
    /// An HTML comment, or an italic line such as "_No blockers yet._".
    remark,
    /// A marker that a merge left behind.
    conflict,
  };

  Kind kind = Kind::text;
  size_t number = 0;
  /// Without the backslash that `escape_markers` put there.
  std::string whole;
  /// Of a heading, its text; of a field, what stands before and after the colon.
  std::string_view label;
  std::string_view value;
  size_t heading_level = 0;
};

/// The result points into `text`.
std::vector<FormatLine> format_lines(std::string_view text);

/// Puts a backslash before each line that would not be read as text. The first line needs none unless it
/// `starts_a_line` of the document.
std::string escape_markers(std::string_view text, bool starts_a_line);

/// A line that shows nothing and holds an entry's `sync_mark`; empty for an empty mark.
std::string mark_comment(const std::string& mark);
std::optional<std::string_view> mark_in_comment(std::string_view line);

/// Without the white space and the one colon, bar or run of dashes at its start.
std::string_view after_separator(std::string_view text);

/// Whether one of the formats has a field of this name.
bool is_known_label(std::string_view label);
/// Whether `text` can stand in "**text:**".
bool can_be_label(std::string_view text);

}  // namespace planguard
