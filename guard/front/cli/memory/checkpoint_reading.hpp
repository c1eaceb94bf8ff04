#pragma once

#include "guard/front/cli/command.hpp"

namespace planguard {

/// Throws if `--session` is empty.
std::string session_of(const Arguments& arguments);

int show_checkpoint(const Arguments& arguments);
int list_checkpoints(const Arguments& arguments);

}  // namespace planguard
