#include "guard/hosts/wiring/json_outline.hpp"

#include <algorithm>

namespace planguard {
namespace {

size_t past(std::string_view text, std::string_view closer, size_t from) {
  const size_t found = text.find(closer, from);
  return found == std::string_view::npos ? text.size() : found + closer.size();
}

size_t end_of_string(std::string_view text, size_t quote) {
  size_t at = quote + 1;
  while (text.at(at) != '"') {
    at += text[at] == '\\' ? 2 : 1;
  }
  return at + 1;
}

JsonOutline outline_value(std::string_view text, size_t begin);

JsonOutline outline_member(std::string_view text, size_t begin) {
  const size_t key_end = end_of_string(text, begin);
  const size_t colon = skip_json_blanks(text, key_end);
  JsonOutline member = outline_value(text, skip_json_blanks(text, colon + 1));
  member.item_begin = begin;
  member.key = text.substr(begin, key_end - begin);
  return member;
}

JsonOutline outline_value(std::string_view text, size_t begin) {
  JsonOutline value;
  value.item_begin = value.begin = begin;
  const char first = text.at(begin);
  if (first == '"') {
    value.end = end_of_string(text, begin);
  } else if (first == '{' || first == '[') {
    size_t at = skip_json_blanks(text, begin + 1);
    while (text.at(at) != '}' && text[at] != ']') {
      JsonOutline item = first == '{' ? outline_member(text, at) : outline_value(text, at);
      at = skip_json_blanks(text, item.end);
      if (text.at(at) == ',') {
        item.comma = at;
        at = skip_json_blanks(text, at + 1);
      }
      value.items.push_back(std::move(item));
    }
    value.end = at + 1;
  } else {
    value.end = std::min(text.find_first_of(",]}/ \t\r\n", begin + 1), text.size());
  }
  return value;
}

}  // namespace

size_t skip_json_blanks(std::string_view text, size_t at) {
  for (;;) {
    at = std::min(text.find_first_not_of(" \t\r\n", at), text.size());
    if (text.substr(at).starts_with("//")) {
      at = past(text, "\n", at);
    } else if (text.substr(at).starts_with("/*") && text.find("*/", at + 2) != std::string_view::npos) {
      at = past(text, "*/", at + 2);
    } else {
      return at;
    }
  }
}

JsonOutline outline_json(std::string_view text) {
  return outline_value(text, skip_json_blanks(text, 0));
}

}  // namespace planguard
