#pragma once

#include "guard/hosts/request.hpp"

// What a command hook adds to the context stays in the host's history. So each text is delivered once, and
// again only when it has changed or may have been lost.
namespace planguard {

/// Removes from the answer what the session has been given already, if the request has a `memory`. Where the
/// hook is wired twice, each part stays in one of the two answers. `store` is null if it takes no changes.
void keep_only_news(Database* store, const HookRequest& request, HookAnswer& answer);

/// Has the next event deliver everything again.
void forget_deliveries(Database& store, const std::string& session);

}  // namespace planguard
