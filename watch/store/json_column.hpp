#pragma once

#include <string>

#include "policy/base/error.hpp"
#include "watch/json/json.hpp"

namespace planguard {

/// For a row that SQLite can read and planguard cannot.
Error damaged_row(std::string_view what);

/// Throws `damaged_row`.
Json parse_json_column(std::string text, std::string_view what);

}  // namespace planguard
