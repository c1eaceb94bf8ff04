#pragma once

#include <string>
#include <vector>

#include "watch/store/repair.hpp"
#include "watch/store/schema.hpp"

namespace planguard {

std::vector<std::string> table_names(int64_t format = k_store_version);

/// Throws `corrupt` for a row of a plan that SQLite can read and planguard cannot.
void check_plan_rows(Database& store);

/// Fills an empty database with all that can be read of `repair.kept_as`, in the present format.
void salvage(Database& store, StoreRepair& repair);

}  // namespace planguard
