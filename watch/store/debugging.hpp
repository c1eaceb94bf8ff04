#pragma once

#include <string>

#include "watch/json/json.hpp"
#include "watch/store/plans.hpp"
#include "watch/store/sessions.hpp"

// What the store holds, for somebody who is debugging.
namespace planguard {

/// Copies the store, and the notes on modes beside it, into a new folder. Throws for one over 64 MiB.
void copy_store_to(const std::string& folder);
/// The reverse, into a data directory that is still absent.
void restore_store_from(const std::string& folder);

Json readable_form(const Session& session);
Json readable_form(const Plan& plan);

}  // namespace planguard
