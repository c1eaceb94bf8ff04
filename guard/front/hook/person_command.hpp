#pragma once

#include <string>

#include "guard/hosts/host.hpp"

namespace planguard {

/// Runs what a person typed inside a host, and returns the answer or the error for them to read.
std::string run_person_command(const Host& host, HookRequest& request, Recall& recall);

}  // namespace planguard
