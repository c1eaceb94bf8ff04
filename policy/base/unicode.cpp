#include "policy/base/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace planguard {
namespace {

/// The length of the first character, or a negative number if it is not UTF-8.
utf8proc_ssize_t peek(std::string_view text, utf8proc_int32_t& character) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                          static_cast<utf8proc_ssize_t>(text.size()), &character);
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](size_t at) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? (first << 8) | second : (second << 8) | first;
  };
  std::string out;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t character = unit(at);
    if ((character & 0xFC00) == 0xD800 && at + 3 < bytes.size() && (unit(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      character = 0x10000 + ((character & 0x3FF) << 10) + (unit(at) & 0x3FF);
    } else if ((character & 0xF800) == 0xD800) {
      character = k_replacement_character;
    }
    append_character(out, character);
  }
  return out;
}

std::string from_utf8_or_windows(std::string_view bytes) {
  constexpr std::u16string_view k_from_0x80 = u"€�‚ƒ„…†‡ˆ‰Š‹Œ�Ž��‘’“”•–—˜™š›œ�žŸ";
  std::string out;
  while (!bytes.empty()) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length = peek(bytes, character);
    if (length > 0) {
      out += bytes.substr(0, length);
    } else {
      const auto byte = static_cast<unsigned char>(bytes[0]);
      append_character(out, byte < 0xA0 ? k_from_0x80[byte - 0x80] : byte);
    }
    bytes.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  }
  return out;
}

}  // namespace

char32_t take_character(std::string_view& text) {
  utf8proc_int32_t character = 0;
  const utf8proc_ssize_t length = peek(text, character);
  text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  return length > 0 ? static_cast<char32_t>(character) : k_replacement_character;
}

void append_character(std::string& out, char32_t character) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const utf8proc_ssize_t length =
      utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
  out.append(reinterpret_cast<const char*>(bytes.data()), length);
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length = static_cast<unsigned char>(text[0]) < 0x80 ? 1 : peek(text, character);
    if (length <= 0) {
      return false;
    }
    text.remove_prefix(length);
  }
  return true;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    width += utf8proc_charwidth(static_cast<utf8proc_int32_t>(take_character(text)));
  }
  return width;
}

std::string decode_text(std::string_view bytes) {
  std::string text;
  const bool wide = bytes.size() >= 2 && (bytes[0] == '\0') != (bytes[1] == '\0');
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") || wide) {
    text = from_utf16(bytes, bytes[0] == '\xFE' || bytes[0] == '\0');
  } else {
    text = is_utf8(bytes) ? std::string(bytes) : from_utf8_or_windows(bytes);
  }
  while (text.starts_with(k_byte_order_mark)) {
    text.erase(0, k_byte_order_mark.size());
  }
  return text;
}

std::string shorten(std::string_view text, size_t bytes) {
  constexpr std::string_view k_ellipsis = "...";
  if (text.size() <= bytes) {
    return std::string(text);
  }
  size_t end = bytes - std::min(bytes, k_ellipsis.size());
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0) == 0x80) {
    --end;
  }
  return std::string(text.substr(0, end)).append(k_ellipsis.substr(0, bytes));
}

}  // namespace planguard
