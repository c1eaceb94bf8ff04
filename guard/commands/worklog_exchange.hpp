#pragma once

#include "guard/cli/command.hpp"

namespace planguard {

/// `worklog import` and `worklog export`.
Commands worklog_exchange_commands();

}  // namespace planguard
