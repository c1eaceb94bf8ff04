#pragma once

#include <string>
#include <string_view>

namespace planguard {

constexpr char32_t k_replacement_character = 0xFFFD;
constexpr std::string_view k_byte_order_mark = "\xEF\xBB\xBF";

/// Removes the first character of non-empty `text`. A byte that is not UTF-8 reads as U+FFFD.
char32_t take_character(std::string_view& text);
void append_character(std::string& out, char32_t character);
bool is_utf8(std::string_view text);
/// The same for all spellings that a case-folding volume takes for one name, composed or not.
std::string folded(std::string_view text);
/// In a terminal's columns.
size_t display_width(std::string_view text);

/// The bytes that UTF-8's byte-order mark takes at the start of `text`, where some tools leave several. For
/// callers that need offsets into the original; others want `decode_text`.
size_t mark_length(std::string_view text);
bool has_utf16_mark(std::string_view bytes);

/// A text file as editors save it (UTF-8 or UTF-16, with or without a byte-order mark), as UTF-8 without the
/// mark. Stray bytes in other files are read as Windows-1252.
std::string decode_text(std::string_view bytes);

/// At most `bytes` long, cut between characters, and ending in "..." if it was cut.
std::string shorten(std::string_view text, size_t bytes);

}  // namespace planguard
