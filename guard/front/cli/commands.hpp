#pragma once

#include "guard/front/cli/command.hpp"

namespace planguard {

Commands setup_commands();
Commands status_commands();
Commands check_commands();
Commands policy_commands();
Commands log_commands();
Commands plans_commands();
Commands review_commands();
Commands verify_commands();
Commands revert_commands();
Commands ci_commands();
Commands checkpoint_commands();
Commands worklog_commands();
Commands watch_commands();
Commands hook_commands();
Commands exec_commands();
Commands mcp_commands();

/// All of the above, in the order of `--help`.
Commands all_commands();

}  // namespace planguard
