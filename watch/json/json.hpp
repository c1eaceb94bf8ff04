#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "watch/json/json_fwd.hpp"

namespace planguard {

enum class JsonSyntax {
  strict,
  /// As people and models leave it: comments and trailing commas too.
  loose,
};

/// Takes the lone surrogates that JavaScript writes, as U+FFFD, and keeps the last of a repeated key. Needs
/// little more memory than twice the text. Throws, naming `what` and the line and column or the limit.
Json parse_json(std::string text, std::string_view what, JsonSyntax syntax = JsonSyntax::strict);

/// On one line, or indented. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value, int indent = -1);

/// Null if `object` is no object or lacks the key, so that lookups can be chained.
const Json& member(const Json& object, std::string_view key);
/// Empty unless the member is a string.
const std::string& text_member(const Json& object, std::string_view key);
/// Null for an empty text.
Json text_or_null(const std::string& text);

}  // namespace planguard
