#include "policy/config/yaml_slips.hpp"

#include <algorithm>

#include "policy/base/limits.hpp"
#include "policy/base/text.hpp"
#include "policy/config/yaml.hpp"

namespace planguard {
namespace {

constexpr size_t k_none = std::string_view::npos;

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::any_of(starts.begin(), starts.end(),
                     [&](std::string_view start) { return text.starts_with(start); });
}

/// No-break, zero-width and ideographic spaces, which come with text pasted from a web page.
size_t find_odd_space(std::string_view text) {
  size_t first = k_none;
  for (const std::string_view space : {"\u00A0", "\u200B", "\u202F", "\u3000", "\uFEFF"}) {
    first = std::min(first, text.find(space));
  }
  return first;
}

std::string_view without_comment(std::string_view line) {
  return trim(line).starts_with('#') ? std::string_view() : line.substr(0, line.find(" #"));
}

}  // namespace

void check_yaml_layout(std::string_view file, std::string_view text) {
  int number = 0;
  size_t depth = 0;
  for (const std::string_view whole_line : split(text, '\n')) {
    ++number;
    const std::string_view line = without_comment(whole_line);
    const auto fail = [&](size_t at, std::string_view message) {
      throw policy_error(file, number, static_cast<int>(at) + 1, message);
    };
    if (const size_t at = whole_line.find_first_of(std::string_view("\0\4", 2)); at != k_none) {
      fail(at, "this is a control character, so the file is not text. Save it as UTF-8");
    }
    if (line.starts_with("```") || line.starts_with("~~~")) {
      fail(0, "this is a Markdown code fence, which came with a paste. Remove this line and the closing one");
    }
    if (const size_t tab = line.find('\t');
        depth == 0 && !trim(line).empty() && tab < line.find_first_not_of(" \t")) {
      fail(tab, "a tab indents this line, and YAML allows only spaces. Replace each tab with two spaces");
    }
    if (const size_t at = find_odd_space(line); at < line.find_first_of("\"'")) {
      fail(at, "this is a no-break or invisible space. Type an ordinary one, or put the value in quotes");
    }
    for (size_t at = 0; at < whole_line.size(); ++at) {
      depth += whole_line[at] == '[' || whole_line[at] == '{' ? 1 : 0;
      depth -= (whole_line[at] == ']' || whole_line[at] == '}') && depth > 0 ? 1 : 0;
      if (depth > k_max_nesting) {
        fail(at, fmt::format("brackets nest deeper than the limit of {}", k_max_nesting));
      }
    }
  }
}

std::string yaml_advice(std::string_view line) {
  line = without_comment(line);
  const size_t colon = line.find(": ");
  const std::string_view value = colon == k_none ? "" : trim(line.substr(colon + 2));
  if (value.starts_with('{') && !contains(value, ":")) {
    return fmt::format(" A value that starts with {{ needs quotes: {}: \"{}\"", trim(line.substr(0, colon)),
                       value);
  }
  for (size_t at = 0; (at = line.find_first_of("*!", at)) != k_none; ++at) {
    const std::string_view before = trim(line.substr(0, at));
    if (before.empty() || contains("[{,-:", before.substr(before.size() - 1))) {
      const std::string_view word = line.substr(at, line.find_first_of(",]}: ", at) - at);
      return line[at] == '*'
                 ? fmt::format(" YAML reads a leading * as an alias, so put it in quotes: \"{}\"", word)
                 : fmt::format(" Put an exception under `deny` in quotes: \"{}\"", word);
    }
  }
  if (contains(line, "\\") && contains(line, "\"")) {
    return " Write / between folders; for a backslash itself, use single quotes";
  }
  if (const size_t at = line.find("${"); at != k_none) {
    return " Inside [ ] or { }, a value with ${...} needs quotes";
  }
  return "";
}

std::string scalar_slip(std::string_view value, std::string_view source, bool plain) {
  if (plain && starts_with_any(value, {"“", "”", "„", "‘", "’", "«"})) {
    return fmt::format(
        "{} is in typographic quotes, which YAML takes as part of the text. Use straight ones: \"", value);
  }
  if (plain && !source.starts_with(value) && !starts_with_any(source, {"&", "!"})) {
    return "this value runs on into the next line. Indent the lines of one list alike, each starting with "
           "\"- \"";
  }
  if (!plain && starts_with_any(source, {"\"", "'"}) && source.find(source[0], 1) >= source.find('\n')) {
    return "this quote is not closed on its line. Add the closing quote";
  }
  return "";
}

}  // namespace planguard
