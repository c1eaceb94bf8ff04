#pragma once

#include "guard/front/cli/command.hpp"

namespace planguard {

int run_init(const Arguments& arguments);
int run_allow_tool(const Arguments& arguments);
int run_doctor(const Arguments& arguments);

}  // namespace planguard
