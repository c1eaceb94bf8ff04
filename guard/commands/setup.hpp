#pragma once

#include "guard/cli/command.hpp"

namespace planguard {

/// These commands only read unless told otherwise, so a confined shell may run them up to this point.
void refuse_if_confined(std::string_view command);

int run_init(const Arguments& arguments);
int run_doctor(const Arguments& arguments);

}  // namespace planguard
