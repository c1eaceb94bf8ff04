#pragma once

#include <string>
#include <string_view>

#include "watch/json/json.hpp"

namespace planguard {

/// The object in a JSON or JSONC settings file. One that is blank or all comments holds an empty object.
/// Throws, naming `what`, if it is anything else.
Json parse_settings(std::string_view text, std::string_view what);

/// `text`, changed only where its value differs from the object `wanted`. Comments, order, indentation, line
/// ends, trailing commas and a byte-order mark all stay, and additions go last, in the style of their
/// neighbours.
std::string rewrite_settings(std::string_view text, const Json& wanted, std::string_view what);

}  // namespace planguard
