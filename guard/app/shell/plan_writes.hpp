#pragma once

#include <string>

#include "guard/app/shell/terms.hpp"

// Where plans are folders, a planner's commands may write its plan, as `openspec new change` does. They write
// on the scratch layer, and what the planner's file tools could have written is made real afterwards.
namespace planguard {

/// Lets the command of `session` try such writes. Without a layer, its folder is simply writable, if it
/// exists.
void open_plan_to_shell(ShellTerms& terms, const ShellOwner& owner, const std::string& session);

/// Once the command, which began at `start_ms`, has ended. Returns what to tell of the changes that do not
/// last.
std::vector<std::string> keep_plan_writes(const ShellTerms& terms, int64_t start_ms);
/// Once its children have ended too.
void forget_plan_writes(const ShellTerms& terms);

}  // namespace planguard
