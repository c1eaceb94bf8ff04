#include "guard/front/web/routes.hpp"

#include <event2/http.h>

#include <cstdlib>
#include <memory>

#include "guard/app/review/shelf.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

std::pair<Route, Purpose> route_named(std::string_view name) {
  for (const auto& [routes, purpose] :
       {std::pair(reading_routes(), Purpose::read), std::pair(build_routes(), Purpose::read),
        std::pair(changing_routes(), Purpose::change)}) {
    for (const Route& route : routes) {
      if (route.name == name) {
        return {route, purpose};
      }
    }
  }
  throw Error(ErrorCode::not_found, "there is no such route. Reload the page");
}

}  // namespace

PlanTarget RouteCall::target() const {
  return known_plan(store, root, text("path"), input["plan_id"].integer());
}

int64_t RouteCall::number(std::string_view key) const {
  if (!input[key].is_integer() || input[key].integer() < 0) {
    throw Error(ErrorCode::invalid_argument, fmt::format("the request needs `{}`, a whole number", key));
  }
  return input[key].integer();
}

std::string RouteCall::link() const {
  const std::string target = text("target").substr(0, text("target").find_first_of("#?"));
  size_t size = 0;
  const std::unique_ptr<char, void (*)(void*)> decoded(evhttp_uridecode(target.c_str(), 0, &size), std::free);
  return {decoded.get(), size};
}

LinkedImage call_image_route(const Json& input, const std::string& root) {
  Database store = store_for(Purpose::read);
  const RouteCall call{store, input, root};
  return linked_image(call.target(), call.link());
}

Pace pace_of_route(std::string_view name) {
  return route_named(name).first.pace;
}

Json call_route(std::string_view name, const Json& input, const std::string& root) {
  const auto [route, purpose] = route_named(name);
  // Opened for each call, so that an idle server holds nothing of the store, and can fork.
  Database store = store_for(purpose);
  return route.answer({store, input, root});
}

}  // namespace planguard
