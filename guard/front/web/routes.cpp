#include "guard/front/web/routes.hpp"

#include "guard/app/review/shelf.hpp"
#include "policy/base/error.hpp"
#include "policy/base/text.hpp"
#include "watch/store/store.hpp"

namespace planguard {

PlanTarget RouteCall::target() const {
  return known_plan(store, root, text("path"));
}

int64_t RouteCall::number(std::string_view key) const {
  if (!input[key].is_integer() || input[key].integer() < 0) {
    throw Error(ErrorCode::invalid_argument, fmt::format("the request needs `{}`, a whole number", key));
  }
  return input[key].integer();
}

Json call_route(std::string_view name, const Json& input, const std::string& root) {
  for (const auto& [routes, access] : {std::pair(reading_routes(), StoreAccess::write_if_possible),
                                       std::pair(changing_routes(), StoreAccess::write)}) {
    for (const Route& route : routes) {
      if (route.name == name) {
        // Opened for each call, so that an idle server holds nothing of the store.
        Database store = open_store(access);
        return route.answer({store, input, root});
      }
    }
  }
  throw Error(ErrorCode::not_found, "there is no such route. Reload the page");
}

}  // namespace planguard
