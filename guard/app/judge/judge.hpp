#pragma once

#include "guard/app/sessions/visit.hpp"
#include "policy/rules/verdict.hpp"

namespace planguard {

/// Judges a tool call, and records the verdict unless the call was never in question.
Verdict judge_and_log(Visit& visit, const Caller& caller, const ToolCall& call);

}  // namespace planguard
