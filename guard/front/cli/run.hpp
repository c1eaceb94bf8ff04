#pragma once

#include <string>
#include <vector>

namespace planguard {

/// The whole program, given its name and arguments. The one place where an error becomes an exit status.
int run_program(const std::vector<std::string>& argv);

}  // namespace planguard
