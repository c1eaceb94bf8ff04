#pragma once

#include <string_view>

namespace planguard {

/// The tables of checkpoints and the worklog in store format 1.
constexpr std::string_view k_memory_tables = "";

}  // namespace planguard
