#include "policy/base/path.hpp"

#include <algorithm>

#include "policy/base/text.hpp"

namespace planguard {

std::string join_path(std::string_view base, std::string_view path) {
  if (path.starts_with('/')) {
    return std::string(path);
  }
  std::string joined;
  joined.reserve(base.size() + 1 + path.size());
  return joined.append(base).append(base.ends_with('/') ? "" : "/").append(path);
}

std::string normal_path(std::string_view absolute) {
  std::string normal;
  normal.reserve(absolute.size());
  while (!absolute.empty()) {
    const std::string_view name = absolute.substr(0, absolute.find('/'));
    absolute.remove_prefix(std::min(name.size() + 1, absolute.size()));
    if (name == "..") {
      normal.resize(normal.empty() ? 0 : normal.rfind('/'));
    } else if (!name.empty() && name != ".") {
      normal.append("/").append(name);
    }
  }
  return normal.empty() ? "/" : normal;
}

std::string expand_home(std::string_view path, std::string_view home) {
  return path == "~" || path.starts_with("~/") ? fmt::format("{}{}", home, path.substr(1))
                                               : std::string(path);
}

std::string_view parent_of(std::string_view path) {
  return path.substr(0, std::max<size_t>(path.rfind('/'), 1));
}

std::string_view file_name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder == "/" || path[folder.size()] == '/');
}

std::string_view path_below(std::string_view path, std::string_view folder) {
  return path.substr(std::min(path.size(), folder == "/" ? 1 : folder.size() + 1));
}

std::string short_path(std::string_view path, std::string_view root, std::string_view home) {
  if (is_within(path, root) && path != root && root != "/") {
    return std::string(path_below(path, root));
  }
  return is_within(path, home) && home != "/" ? fmt::format("~{}", path.substr(home.size()))
                                              : std::string(path);
}

}  // namespace planguard
