#pragma once

#include <string>
#include <vector>

#include "guard/hosts/request.hpp"
#include "policy/rules/verdict.hpp"

// The three things that a host can ask. Each records the caller's session and mode, and answers a broken
// policy or store with a denial or a warning, never with an exception.
namespace planguard {

struct ToolAnswer {
  Verdict verdict;
  /// Empty for a subagent, or if the store or the policy is unusable.
  std::string plan_file;
  bool planning = false;
};

ToolAnswer answer_tool(const Caller& caller, const ToolCall& call);

struct ContextAnswer {
  /// The Plan reminder, the handoff, or nothing. Changes only with the state behind it.
  std::string reminder;
  /// Checkpoint and worklog. Changes only at a start or after a compaction.
  std::string briefing;
  std::string plan_file;
  /// Absolute globs that the host must open for this agent.
  std::vector<std::string> writable;
  bool handoff = false;
  bool planning = false;

  /// Both parts, within the limit on injected context.
  std::string text() const;
};

/// `starting`: the host has just started or resumed this session.
ContextAnswer answer_context(const Caller& caller, bool starting);

/// For a new session whose first prompt is still to come: only the briefing. It records nothing, so that the
/// prompt can name the plan.
ContextAnswer answer_opening(const Caller& caller);

/// Saves a checkpoint, has the next context carry a fresh briefing, and returns the text for the summariser.
std::string answer_compact(const Caller& caller);

}  // namespace planguard
