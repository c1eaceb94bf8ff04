#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/app/plans/finding.hpp"
#include "watch/json/json.hpp"

// What the page can ask. page/types.js describes the answers.
namespace planguard {

/// For a caller who has shown the secret. `root` is the project in which the server was started.
Json call_route(std::string_view name, const Json& input, const std::string& root);

struct RouteCall {
  Database& store;
  const Json& input;
  const std::string& root;

  /// The plan at the input's `path`.
  PlanTarget target() const;
  /// Throws unless the input has this whole number, so that a missing version never means "any".
  int64_t number(std::string_view key) const;
  const std::string& text(std::string_view key) const { return input[key].text(); }
};

struct Route {
  std::string_view name;
  Json (*answer)(const RouteCall&);
};

std::vector<Route> reading_routes();
std::vector<Route> changing_routes();

}  // namespace planguard
