#pragma once

#include <string>
#include <string_view>

// What Claude Code hands to its shell prefix.
namespace planguard {

/// Hooks, MCP servers and the status line start through the prefix too. They are the user's, not the agent's.
bool is_claude_helper(std::string_view script);

/// The file to which the script reports its final directory, or empty.
std::string directory_report_file(std::string_view script);

}  // namespace planguard
