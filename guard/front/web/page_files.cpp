#include "guard/front/web/page_files.hpp"

#include <array>

namespace planguard {
namespace {

/// Mermaid runs in a frame that has no origin, so that it can reach neither the secret nor the server.
HttpHeaders headers_for(std::string_view name) {
  if (name == "diagram-frame.html") {
    return {{"Content-Security-Policy",
             "sandbox allow-scripts; default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; "
             "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"},
            {"Cross-Origin-Opener-Policy", "unsafe-none"}};
  }
  if (name == "diagram-frame.js") {
    return {{"Cross-Origin-Resource-Policy", "cross-origin"}};
  }
  if (name == "mermaid.js") {
    return {{"Cross-Origin-Resource-Policy", "cross-origin"}, {"Content-Encoding", "gzip"}};
  }
  return {};
}

}  // namespace

std::optional<PageFile> page_file(std::string_view path) {
  constexpr std::array<std::pair<std::string_view, const char*>, 4> k_content_types{
      {{".html", "text/html; charset=utf-8"},
       {".js", "text/javascript; charset=utf-8"},
       {".css", "text/css; charset=utf-8"},
       {".svg", "image/svg+xml"}}};
  const std::string_view name = path == "/" ? "index.html" : path.substr(path.find('/') + 1);
  for (const auto& [ending, content_type] : k_content_types) {
    if (const auto content = name.ends_with(ending) ? embedded_page_file(name) : std::nullopt) {
      return PageFile{content_type, *content, headers_for(name)};
    }
  }
  return std::nullopt;
}

}  // namespace planguard
