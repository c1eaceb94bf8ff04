#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/base/error.hpp"

namespace planguard {

/// A YAML value with its place in the file, aliases expanded.
struct YamlNode {
  enum class Kind { null, text, list, map };

  Kind kind = Kind::null;
  /// For a null, "~" if it was spelled so.
  std::string text;
  /// A list's items, or a map's keys and values in turn.
  std::vector<YamlNode> children;
  int line = 1;
  int column = 1;
};

/// "file:line:column: message"
Error policy_error(std::string_view file, int line, int column, std::string_view message);

/// Reads UTF-8 or UTF-16. Refuses repeated keys, anything past the limits, and slips that YAML would silently
/// read as something else, each with the right spelling.
YamlNode read_yaml(std::string_view file, std::string_view bytes);

}  // namespace planguard
