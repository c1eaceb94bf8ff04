#include "policy/base/escape.hpp"

#include <cctype>
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"

namespace planguard {
namespace {

bool steers_the_display(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069) || c == 0x061C || c == 0x200E || c == 0x200F;
}

void append_escape(std::string& out, char32_t character) {
  if (character == '\n' || character == '\t' || character == '\r') {
    out += character == '\n' ? "\\n" : character == '\t' ? "\\t" : "\\r";
    return;
  }
  out += character < 0x100 ? "\\x" : "\\u";
  for (int shift = character < 0x100 ? 4 : 12; shift >= 0; shift -= 4) {
    out += "0123456789abcdef"[(character >> shift) & 15];
  }
}

std::string escaped(std::string_view text, bool keep_layout) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    if (text[0] >= ' ' && text[0] <= '~') {
      out += text[0];
      text.remove_prefix(1);
      continue;
    }
    const char32_t character = take_character(text);
    const bool layout =
        character == '\n' || character == '\t' || (character == '\r' && text.starts_with('\n'));
    if (steers_the_display(character) && !(keep_layout && layout)) {
      append_escape(out, character);
    } else {
      append_character(out, character);
    }
  }
  return out;
}

/// `at` is the place of a "<". After a name it starts a type's argument, unless what follows could end or
/// forge the frame around planguard's own words.
bool may_be_tag(std::string_view line, size_t at) {
  const std::string_view rest = line.substr(at + 1);
  const std::string name = lowercase(trim(rest.substr(0, 32)));
  if (name.starts_with('/') || name.starts_with("planguard") || name.starts_with("system")) {
    return true;
  }
  const bool follows_name = at > 0 && std::isalnum(static_cast<unsigned char>(line[at - 1])) != 0 &&
                            (at < 2 || line[at - 2] != '\\');
  return !follows_name && !rest.empty() && rest.find_first_of(" =-0123456789") != 0;
}

}  // namespace

std::string printable(std::string_view text) {
  return escaped(text, false);
}

std::string printable_lines(std::string_view text) {
  return escaped(text, true);
}

std::string printable_json(std::string_view json) {
  std::string out;
  out.reserve(json.size());
  while (!json.empty()) {
    // Controls below the space are escaped already, or are the layout.
    if (const char32_t character = take_character(json); character >= ' ' && steers_the_display(character)) {
      out += fmt::format("\\u{:04x}", static_cast<uint32_t>(character));
    } else {
      append_character(out, character);
    }
  }
  return out;
}

std::string inert(std::string_view text) {
  const std::string line = printable(text);
  std::string out;
  bool is_in_tag = false;
  for (size_t at = 0; at < line.size(); ++at) {
    const bool opens = line[at] == '<' && may_be_tag(line, at);
    const bool closes = line[at] == '>' && is_in_tag;
    out += opens ? "&lt;" : closes ? "&gt;" : std::string_view(&line[at], 1);
    is_in_tag = opens || (is_in_tag && !closes);
  }
  return out;
}

std::string shell_quoted(std::string_view word) {
  constexpr std::string_view k_plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@+,";
  if (!word.empty() && word.find_first_not_of(k_plain) == std::string_view::npos) {
    return std::string(word);
  }
  return fmt::format("'{}'", replace_all(word, "'", "'\\''"));
}

}  // namespace planguard
