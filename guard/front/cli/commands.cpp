#include "guard/front/cli/commands.hpp"

namespace planguard {

Commands all_commands() {
  Commands all;
  for (const auto group :
       {setup_commands, status_commands, plans_commands, verify_commands, revert_commands, review_commands,
        ci_commands, check_commands, policy_commands, log_commands, checkpoint_commands, worklog_commands,
        watch_commands, hook_commands, exec_commands, mcp_commands}) {
    const Commands commands = group();
    all.insert(all.end(), commands.begin(), commands.end());
  }
  return all;
}

}  // namespace planguard
