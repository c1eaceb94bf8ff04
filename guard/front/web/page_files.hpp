#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "guard/front/web/http_server.hpp"

namespace planguard {

struct PageFile {
  const char* content_type;
  std::string_view content;
  HttpHeaders headers;
};

/// The embedded file at a URL's path. None of them holds any data.
std::optional<PageFile> page_file(std::string_view path);

/// Generated from page/ by page.cmake.
std::optional<std::string_view> embedded_page_file(std::string_view name);

}  // namespace planguard
