#pragma once

#include <string>

#include "watch/store/plans.hpp"

// Whatever no query asks of a plan lies in one JSON column, since each hook call pays for every column.
namespace planguard {

std::string state_column(const Plan& plan);
/// An empty column, which a repair leaves, makes the plan retired.
void read_state_column(std::string column, Plan& plan);

}  // namespace planguard
