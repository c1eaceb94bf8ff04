#include "policy/plans/block_markers.hpp"

#include <algorithm>
#include <cctype>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_block_tags =
    " address article aside base basefont blockquote body caption center col colgroup dd details dialog dir "
    "div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hr html "
    "iframe legend li link main menu menuitem nav noframes ol optgroup option p param section summary table "
    "tbody td tfoot th thead title tr track ul ";

size_t leading_run(std::string_view line) {
  return line.empty() ? 0 : std::min(line.find_first_not_of(line[0]), line.size());
}

bool ends_word_at(std::string_view line, size_t at) {
  return at == line.size() || line[at] == ' ' || line[at] == '\t';
}

/// Whether what follows a tag's name completes the tag and the line.
bool completes_tag(std::string_view rest) {
  rest = trim(rest);
  return rest.ends_with('>') && rest.find_first_of("<>") == rest.size() - 1;
}

}  // namespace

bool is_blank_line(std::string_view line) {
  return line.find_first_not_of(" \t") == std::string_view::npos;
}

size_t heading_level(std::string_view line) {
  const size_t level = line.starts_with('#') ? leading_run(line) : 0;
  return level <= 6 && ends_word_at(line, level) ? level : 0;
}

bool is_heading_underline(std::string_view line) {
  return (line.starts_with('=') || line.starts_with('-')) && is_blank_line(line.substr(leading_run(line)));
}

bool is_thematic_break(std::string_view line) {
  if (!line.starts_with('-') && !line.starts_with('*') && !line.starts_with('_')) {
    return false;
  }
  const char mark = line[0];
  return std::all_of(line.begin(), line.end(),
                     [&](char letter) { return letter == mark || letter == ' ' || letter == '\t'; }) &&
         std::count(line.begin(), line.end(), mark) >= 3;
}

std::string_view opening_fence(std::string_view line) {
  if (!line.starts_with("```") && !line.starts_with("~~~")) {
    return {};
  }
  const size_t size = leading_run(line);
  return line[0] == '`' && contains(line.substr(size), "`") ? std::string_view() : line.substr(0, size);
}

bool closes_fence(std::string_view line, std::string_view fence) {
  return line.starts_with(fence) && is_blank_line(line.substr(leading_run(line)));
}

size_t list_marker_size(std::string_view line, bool in_paragraph) {
  constexpr size_t k_most_digits = 9;
  const size_t digits = line.substr(0, k_most_digits + 1).find_first_not_of("0123456789");
  if (digits == std::string_view::npos || !contains(digits == 0 ? "-+*" : ".)", line.substr(digits, 1)) ||
      !ends_word_at(line, digits + 1)) {
    return 0;
  }
  if (in_paragraph && (is_blank_line(line.substr(digits + 1)) ||
                       (digits > 0 && parse_integer(line.substr(0, digits)) != 1))) {
    return 0;
  }
  return digits + 1;
}

std::optional<std::string_view> html_block_end(std::string_view line, bool in_paragraph) {
  if (line.size() < 2 || line[0] != '<') {
    return std::nullopt;
  }
  using Pair = std::pair<std::string_view, std::string_view>;
  for (const auto& [start, end] : {Pair{"<!--", "-->"}, Pair{"<?", "?>"}, Pair{"<![CDATA[", "]]>"}}) {
    if (line.starts_with(start)) {
      return end;
    }
  }
  if (line[1] == '!' && line.size() > 2 && std::isupper(static_cast<unsigned char>(line[2])) != 0) {
    return ">";
  }
  const bool closing = line[1] == '/';
  line.remove_prefix(closing ? 2 : 1);
  const auto* const name_end = std::find_if(line.begin(), line.end(), [](unsigned char letter) {
    return std::isalnum(letter) == 0 && letter != '-';
  });
  const std::string name = lowercase(line.substr(0, name_end - line.begin()));
  const std::string_view rest = line.substr(name.size());
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0 ||
      !(ends_word_at(rest, 0) || rest.starts_with('>') || rest.starts_with("/>"))) {
    return std::nullopt;
  }
  for (const std::string_view end : {"</script>", "</pre>", "</style>"}) {
    if (!closing && end.substr(2, end.size() - 3) == name) {
      return end;
    }
  }
  if (contains(k_block_tags, ' ' + name + ' ') || (!in_paragraph && completes_tag(rest))) {
    return "";
  }
  return std::nullopt;
}

}  // namespace planguard
