#pragma once

#include <string>

// Where each host keeps the user's own settings. `init` writes there and `self_protect` guards there, so both
// ask here. Every path is absolute.
namespace planguard {

std::string opencode_user_folder();
std::string claude_user_folder();
/// Where `claude mcp add` keeps personal servers, those of single projects too.
std::string claude_state_file();
std::string codex_user_folder();
std::string gemini_user_folder();

}  // namespace planguard
