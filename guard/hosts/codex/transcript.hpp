#pragma once

#include <optional>
#include <string>

#include "guard/hosts/shared/transcript.hpp"

// What Codex tells only its transcript. That of a subagent is wrong about the mode.
namespace planguard {

/// "plan" or "build" for a turn of the main thread, or for its latest turn if `turn` is empty. Nothing if the
/// transcript does not say.
std::optional<std::string> codex_agent(const Transcript& transcript, const std::string& turn,
                                       HookMemory& memory);

/// The plan that the model last proposed in chat, or empty.
std::string codex_chat_plan(const Transcript& transcript);

/// The session that this one was forked from, or empty.
std::string codex_fork_parent(const Transcript& transcript);

}  // namespace planguard
