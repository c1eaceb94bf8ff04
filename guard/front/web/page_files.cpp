#include "guard/front/web/page_files.hpp"

#include <array>

namespace planguard {

std::optional<PageFile> page_file(std::string_view path) {
  constexpr std::array<std::pair<std::string_view, const char*>, 4> k_content_types{
      {{".html", "text/html; charset=utf-8"},
       {".js", "text/javascript; charset=utf-8"},
       {".css", "text/css; charset=utf-8"},
       {".svg", "image/svg+xml"}}};
  const std::string_view name = path == "/" ? "index.html" : path.substr(path.find('/') + 1);
  for (const auto& [ending, content_type] : k_content_types) {
    if (const auto content = name.ends_with(ending) ? embedded_page_file(name) : std::nullopt) {
      return PageFile{content_type, *content};
    }
  }
  return std::nullopt;
}

}  // namespace planguard
