#pragma once

#include <string>
#include <string_view>

// Paths as text. Nothing here looks at the disk.
namespace planguard {

/// `path` if it is absolute, else `path` under `base`.
std::string join_path(std::string_view base, std::string_view path);
/// An absolute path without ".", ".." and repeated or final slashes.
std::string normal_path(std::string_view absolute);
/// Replaces a leading "~" or "~/" with `home`.
std::string expand_home(std::string_view path, std::string_view home);

// These take normal paths.
std::string_view parent_of(std::string_view path);
std::string_view file_name_of(std::string_view path);
/// True for `folder` itself too.
bool is_within(std::string_view path, std::string_view folder);
/// What follows `folder/` in a path that is within it.
std::string_view path_below(std::string_view path, std::string_view folder);
/// For people: relative to `root` or to "~" where it lies under them.
std::string short_path(std::string_view path, std::string_view root, std::string_view home);

}  // namespace planguard
