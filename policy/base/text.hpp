#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// Without ASCII white space at either end.
std::string_view trim(std::string_view text);
/// `trim`, and without the no-break spaces that pasted text may start with.
std::string_view trim_pasted(std::string_view text);
std::string lowercase(std::string_view text);
/// Lower-case letters and digits only, so that "nextSteps", "next_steps" and "Next Steps" are one word.
std::string plain_word(std::string_view text);
bool contains(std::string_view text, std::string_view part);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Keeps empty fields.
std::vector<std::string_view> split(std::string_view text, char separator);
/// Lines without their LF or CRLF. A final line break starts no further line.
std::vector<std::string_view> split_lines(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

std::optional<int64_t> parse_integer(std::string_view text);
/// "10 MiB", "4 KiB" or "12 bytes".
std::string size_in_words(size_t bytes);
/// Sixteen hex digits that tell texts apart. Stable across releases; not for adversaries.
std::string fingerprint(std::string_view text);

}  // namespace planguard
