#include "policy/base/unicode.hpp"

#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <locale>
#include <memory>

#include "policy/base/text.hpp"

namespace planguard {
namespace {

/// The length of the first character, or a negative number if it is not UTF-8.
utf8proc_ssize_t peek(std::string_view text, utf8proc_int32_t& character) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                          static_cast<utf8proc_ssize_t>(text.size()), &character);
}

/// By the standard library, because a static program's iconv cannot load its UTF-16 module.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::u16string units(bytes.size() / 2, u'\0');
  if (big_endian == (std::endian::native == std::endian::big)) {
    std::memcpy(units.data(), bytes.data(), 2 * units.size());
  } else {
    swab(bytes.data(), units.data(), static_cast<ssize_t>(2 * units.size()));
  }
  const auto& converter =
      std::use_facet<std::codecvt<char16_t, char8_t, std::mbstate_t>>(std::locale::classic());
  std::string text(3 * units.size(), '\0');
  auto* const start = reinterpret_cast<char8_t*>(text.data());
  char8_t* written = start;
  const char16_t* const end = units.data() + units.size();
  for (const char16_t* next = units.data(); next != end;) {
    std::mbstate_t state{};
    converter.out(state, next, end, next, written, start + text.size(), written);
    if (next != end) {
      units[next - units.data()] = k_replacement_character;  // It stopped at half a surrogate pair.
    }
  }
  text.resize(written - start);
  return text;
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

std::string folded(std::string_view text) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t length =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
                   static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE | UTF8PROC_STABLE));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  return length < 0 ? lowercase(text) : std::string(reinterpret_cast<const char*>(mapped), length);
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    width += utf8proc_charwidth(static_cast<utf8proc_int32_t>(take_character(text)));
  }
  return width;
}

size_t mark_length(std::string_view text) {
  size_t length = 0;
  while (text.substr(length).starts_with(k_byte_order_mark)) {
    length += k_byte_order_mark.size();
  }
  return length;
}

bool has_utf16_mark(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

std::string decode_text(std::string_view bytes) {
  std::string text;
  const bool wide = bytes.size() >= 2 && (bytes[0] == '\0') != (bytes[1] == '\0');
  if (has_utf16_mark(bytes) || wide) {
    text = from_utf16(bytes, bytes[0] == '\xFE' || bytes[0] == '\0');
  } else {
    text = is_utf8(bytes) ? std::string(bytes) : from_utf8_or_windows(bytes);
  }
  text.erase(0, mark_length(text));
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
