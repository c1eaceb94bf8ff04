#include <algorithm>

#include "guard/front/mcp/tool.hpp"
#include "guard/hosts/registry/registry.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/json/json.hpp"

namespace planguard {
namespace {

using Type = ToolArgument::Type;

std::string_view schema_type(Type type) {
  return type == Type::text     ? "string"
         : type == Type::texts  ? "array"
         : type == Type::number ? "integer"
                                : "boolean";
}

/// Models slip between 3 and "3", and between "a" and ["a"]. Null if `value` cannot be meant as the type.
Json converted(const Json& value, Type type) {
  switch (type) {
    case Type::text:
      return value.is_string() ? value : value.is_integer() ? Json(json_text(value)) : Json();
    case Type::texts:
      if (value.is_string()) {
        return Json::array({value});
      }
      return value.is_array() && std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_string))
                 ? value
                 : Json();
    case Type::number: {
      const auto number = parse_integer(value.is_string() ? value.text() : json_text(value));
      return number && *number >= 0 ? Json(*number) : Json();
    }
    case Type::flag:
      return value.is_boolean() ? value : Json();
  }
  return {};
}

std::string expectation(const ToolArgument& argument) {
  if (!argument.choices.empty()) {
    return "one of " + join(argument.choices, ", ");
  }
  constexpr std::array<const char*, 4> k_by_type = {"a string", "a list of strings",
                                                    "a whole number, 0 or more", "true or false"};
  return k_by_type.at(static_cast<size_t>(argument.type));
}

void refuse_unknown_arguments(const Tool& tool, const Json& input) {
  std::vector<std::string> names;
  for (const ToolArgument& argument : tool.arguments) {
    names.emplace_back(argument.name);
  }
  for (const auto& given : input.items()) {
    if (!is_added_by_a_host(given.key) && std::ranges::find(names, given.key) == names.end()) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{} has no argument \"{}\". It takes {}", tool.name, shorten(given.key, 80),
                              names.empty() ? "none" : join(names, ", ")));
    }
  }
}

}  // namespace

Json input_schema(const Tool& tool) {
  Json schema = {{"type", "object"}, {"properties", Json::object()}};
  for (const ToolArgument& argument : tool.arguments) {
    Json& property = schema["properties"][std::string(argument.name)];
    property["type"] = schema_type(argument.type);
    if (argument.type == Type::texts) {
      property["items"]["type"] = "string";
    }
    if (!argument.choices.empty()) {
      property["enum"] = argument.choices;
    }
    if (!argument.description.empty()) {
      property["description"] = argument.description;
    }
    if (argument.required) {
      schema["required"].push_back(argument.name);
    }
  }
  return schema;
}

Json checked_arguments(const Tool& tool, const Json& input) {
  if (!input.is_object() && !input.is_null()) {
    throw Error(ErrorCode::invalid_argument, fmt::format("the arguments of {} must be an object", tool.name));
  }
  refuse_unknown_arguments(tool, input);
  Json checked = Json::object();
  for (const ToolArgument& argument : tool.arguments) {
    const Json& given = member(input, argument.name);
    // Some models fill in every argument, and leave those that they do not mean null or empty.
    const bool absent = given.is_null() || (!argument.choices.empty() && given.is_string() &&
                                            text_member(input, argument.name).empty());
    if (absent && !argument.required) {
      continue;
    }
    Json value = converted(given, argument.type);
    if (value.is_null() || (!argument.choices.empty() &&
                            std::ranges::find(argument.choices, value.text()) == argument.choices.end())) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{} needs \"{}\" to be {}", tool.name, argument.name, expectation(argument)));
    }
    checked[std::string(argument.name)] = std::move(value);
  }
  return checked;
}

}  // namespace planguard
