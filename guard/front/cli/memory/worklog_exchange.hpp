#pragma once

#include "guard/front/cli/command.hpp"

namespace planguard {

/// `worklog import` and `worklog export`.
Commands worklog_exchange_commands();

}  // namespace planguard
