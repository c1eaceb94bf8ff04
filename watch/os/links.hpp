#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace planguard {

/// Where the kernel would land on opening a path for writing, once any missing folders were made.
struct Destination {
  /// Normal, absolute and free of links.
  std::string real;
  /// The path as it read at each link on the way: other names of the same file.
  std::vector<std::string> aliases;
  /// Those links that stood for the file itself, not for a folder above it.
  std::vector<std::string> file_links;
  /// The file exists and has a second hard link.
  bool hard_linked = false;
};

/// What a symbolic link holds, as it is.
std::string read_link(const std::string& path);

/// Follows links through the deepest existing ancestor, dangling ones too. Throws on a loop, or where a
/// folder cannot be searched. `known_real` is a folder that is free of links, and need not be looked at
/// again.
Destination follow_links(std::string_view absolute, std::string_view known_real = "/");

inline std::string real_path(std::string_view absolute) {
  return follow_links(absolute).real;
}

}  // namespace planguard
