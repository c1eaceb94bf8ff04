#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace planguard {

/// Where a value lies in the text of a JSON document, as byte offsets.
struct JsonOutline {
  /// The start of its key if it is a member of an object, else `begin`.
  size_t item_begin = 0;
  /// With its quotes and escapes.
  std::string_view key;
  size_t begin = 0;
  size_t end = 0;
  /// The comma that follows it, if any.
  size_t comma = std::string_view::npos;
  std::vector<JsonOutline> items;

  bool has_comma() const { return comma != std::string_view::npos; }
};

/// The first offset from `at` on that is neither white space nor in a comment. An unclosed comment is none.
size_t skip_json_blanks(std::string_view text, size_t at);

/// `text` must have passed `parse_json`, with comments and trailing commas allowed.
JsonOutline outline_json(std::string_view text);

}  // namespace planguard
