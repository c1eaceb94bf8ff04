#pragma once

#include <string>
#include <vector>

#include "guard/hosts/wiring/installer.hpp"

namespace planguard {

/// What makes Claude Code skip planguard's hooks: variables, an administrator's settings, and `files`, which
/// are the user's, the strongest first.
Findings examine_claude_switches(const std::vector<std::string>& files);

SwitchFiles claude_switch_files();
Switches claude_switches_in(const std::string& text);

}  // namespace planguard
