#pragma once

#include <string>
#include <vector>

namespace planguard {

/// Whether this kernel can confine a shell. Asked on each shell call of a planning agent.
bool can_confine_shell();

/// Whether this process runs inside a confined shell.
bool inside_confined_shell();

/// `planguard exec -- CMD...`, given the words after `exec`. Returns only on failure.
int run_exec(const std::vector<std::string>& words);

/// `planguard-shell -c SCRIPT` or `planguard-shell SCRIPT`, given the words after the program's name.
int run_shell(const std::vector<std::string>& words);

}  // namespace planguard
