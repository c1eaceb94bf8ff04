#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "watch/memory/checkpoint.hpp"

// A checkpoint as Markdown, in the layout of checkpoint-orchestrator's handoff.md.
namespace planguard {

std::string handoff_document(const Checkpoint& checkpoint);

/// Pure. Throws if the text has no part of such a document.
Checkpoint read_handoff_document(std::string_view text, std::vector<std::string>& warnings);

}  // namespace planguard
