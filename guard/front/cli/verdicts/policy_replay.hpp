#pragma once

#include "guard/front/cli/command.hpp"

namespace planguard {

int run_policy_replay(const Arguments& arguments);

}  // namespace planguard
