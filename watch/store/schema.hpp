#pragma once

#include "watch/store/database.hpp"

namespace planguard {

constexpr int k_store_version = 3;

/// The store's `user_version`. Throws if a newer planguard wrote it.
int64_t checked_store_version(Database& store);

/// Brings a new or older store to `k_store_version`, all at once or not at all.
void migrate(Database& store);

}  // namespace planguard
