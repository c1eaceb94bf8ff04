#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "policy/base/error.hpp"
#include "watch/json/json.hpp"

// Whatever no query asks for lies in one JSON column of its row, since each hook call pays for every column.
namespace planguard {

/// For a row that SQLite can read and planguard cannot.
Error damaged_row(std::string_view what);
/// Throws `damaged_row`.
Json parse_json_column(std::string text, std::string_view what);

/// Specialised with `static void list(auto& record, const auto& field)`, which calls `field(key, member)` for
/// each stored member. Enums are stored by number.
template <typename Record>
struct StoredFields;

template <typename Value>
Json stored_form(const Value& value) {
  if constexpr (std::is_enum_v<Value> || std::is_integral_v<Value>) {
    return static_cast<int64_t>(value);
  } else if constexpr (std::is_constructible_v<Json, Value>) {
    return value;
  } else if constexpr (requires { value.has_value(); }) {
    return value ? stored_form(*value) : Json();
  } else if constexpr (requires { value.begin(); }) {
    Json items = Json::array();
    for (const auto& item : value) {
      items.push_back(stored_form(item));
    }
    return items;
  } else {
    // An empty member is left out.
    Json::Object members;
    StoredFields<Value>::list(value, [&]<typename Member>(const char* key, const Member& member) {
      if (member != Member()) {
        members.push_back({key, stored_form(member)});
      }
    });
    return members;
  }
}

template <typename Value>
void read_stored_form(const Json& stored, Value& value) {
  if constexpr (std::is_enum_v<Value> || std::is_integral_v<Value>) {
    value = static_cast<Value>(stored.integer());
  } else if constexpr (std::is_same_v<Value, std::string>) {
    value = stored.text();
  } else if constexpr (requires { value.has_value(); }) {
    stored.is_null() ? value.reset() : read_stored_form(stored, value.emplace());
  } else if constexpr (requires { value.begin(); }) {
    for (const Json& item : stored) {
      read_stored_form(item, value.emplace_back());
    }
  } else {
    StoredFields<Value>::list(value,
                              [&](const char* key, auto& member) { read_stored_form(stored[key], member); });
  }
}

}  // namespace planguard
