#pragma once

#include "watch/store/database.hpp"

namespace planguard {

/// Creates the tables of format 1 as it was released, for the repair of a store that still has it.
void create_format_1(Database& store);

/// Turns format 1 into format 2. It holds the write lock throughout, so it reads no plan's text.
void upgrade_format_1(Database& store);

}  // namespace planguard
