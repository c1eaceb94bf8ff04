#include "policy/glob/wildcard.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace planguard {
namespace {

constexpr size_t k_none = std::string_view::npos;

bool in_class(std::string_view name, unsigned char letter) {
  using Test = int (*)(int);
  constexpr std::array<std::pair<std::string_view, Test>, 12> k_classes{{
      {"alnum", isalnum},
      {"alpha", isalpha},
      {"blank", isblank},
      {"cntrl", iscntrl},
      {"digit", isdigit},
      {"graph", isgraph},
      {"lower", islower},
      {"print", isprint},
      {"punct", ispunct},
      {"space", isspace},
      {"upper", isupper},
      {"xdigit", isxdigit},
  }};
  return std::any_of(k_classes.begin(), k_classes.end(),
                     [&](const auto& entry) { return entry.first == name && entry.second(letter) != 0; });
}

struct Item {
  size_t length = 0;
  bool matched = false;
};

Item match_set(std::string_view set, unsigned char letter) {
  const bool negated = set.starts_with("[!") || set.starts_with("[^");
  const size_t first = negated ? 2 : 1;
  const auto take = [&](size_t& at) -> unsigned char {
    at += set[at] == '\\' && at + 1 < set.size() ? 1 : 0;
    return set[at++];
  };
  bool found = false;
  for (size_t at = first; at < set.size();) {
    if (set[at] == ']' && at > first) {
      return {at + 1, found != negated};
    }
    if (const size_t end = set.substr(at).starts_with("[:") ? set.find(']', at) : k_none;
        end != k_none && end > at + 2 && set[end - 1] == ':') {
      found = in_class(set.substr(at + 2, end - at - 3), letter) || found;
      at = end + 1;
      continue;
    }
    const unsigned char low = take(at);
    const bool is_range = at + 1 < set.size() && set[at] == '-' && set[at + 1] != ']';
    const unsigned char high = is_range ? take(++at) : low;
    found = found || letter == low || (letter >= low && letter <= high);
  }
  return {};
}

Item match_item(std::string_view pattern, char letter) {
  switch (pattern[0]) {
    case '[':
      return match_set(pattern, letter);
    case '\\':
      return pattern.size() > 1 ? Item{2, pattern[1] == letter} : Item{};
    default:
      return {1, pattern[0] == '?' || pattern[0] == letter};
  }
}

}  // namespace

size_t item_length(std::string_view pattern) {
  return match_item(pattern, 'a').length;
}

// On a mismatch, only the latest star needs to take more: whatever an earlier one could take, it can too.
bool name_matches(std::string_view pattern, std::string_view name) {
  size_t at = 0;
  size_t after_star = k_none;
  size_t star_end = 0;
  for (size_t read = 0; read < name.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      after_star = ++at;
      star_end = read;
    } else if (const Item item = at < pattern.size() ? match_item(pattern.substr(at), name[read]) : Item{};
               item.matched) {
      at += item.length;
      ++read;
    } else if (after_star != k_none) {
      at = after_star;
      read = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', at) == k_none;
}

bool segments_match(const std::vector<std::string>& segments, std::string_view path) {
  const auto first_name = [](std::string_view rest) { return rest.substr(0, rest.find('/')); };
  const auto drop_name = [&](std::string_view& rest) {
    rest.remove_prefix(std::min(first_name(rest).size() + 1, rest.size()));
  };
  size_t after_span = k_none;
  std::string_view span_end;
  for (size_t at = 0; at < segments.size();) {
    if (path.empty()) {
      return false;
    }
    if (segments[at] == "**") {
      after_span = ++at;
      span_end = path;
    } else if (name_matches(segments[at], first_name(path))) {
      ++at;
      drop_name(path);
    } else if (after_span != k_none) {
      at = after_span;
      drop_name(span_end);
      path = span_end;
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace planguard
