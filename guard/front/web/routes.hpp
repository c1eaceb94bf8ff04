#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/app/plans/actor.hpp"
#include "guard/app/plans/finding.hpp"
#include "guard/app/review/linked_files.hpp"
#include "watch/json/json.hpp"

// What the page can ask. page/types.js describes the answers.
namespace planguard {

/// For a caller who has shown the secret. `root` is the project that the page was opened for.
Json call_route(std::string_view name, const Json& input, const std::string& root);
LinkedImage call_image_route(const Json& input, const std::string& root);

struct RouteCall {
  Database& store;
  const Json& input;
  const std::string& root;

  /// The plan at the input's `path`.
  PlanTarget target() const;
  /// The path in the input's `target`, which is a link as a plan has it.
  std::string link() const;
  /// Throws unless the input has this whole number, so that a missing version never means "any".
  int64_t number(std::string_view key) const;
  const std::string& text(std::string_view key) const { return input[key].text(); }
};

/// A slow route runs git, so it is answered by a process of its own, and holds up no verdict.
enum class Pace { quick, slow };

struct Route {
  std::string_view name;
  Json (*answer)(const RouteCall&);
  Pace pace = Pace::quick;
};

Pace pace_of_route(std::string_view name);

inline Actor web_person() {
  return Actor::person("web");
}

template <typename Item, typename Describe>
Json json_list(const std::vector<Item>& items, Describe describe) {
  Json list = Json::array();
  for (const Item& item : items) {
    list.push_back(describe(item));
  }
  return list;
}

std::vector<Route> reading_routes();
std::vector<Route> changing_routes();
/// Those of the Build tab.
std::vector<Route> build_routes();

}  // namespace planguard
