#pragma once

#include <optional>
#include <string>

#include "guard/hosts/wiring/installer.hpp"
#include "watch/json/json.hpp"

// The settings with which Copilot skips planguard's hooks, or runs them where they cannot work.
namespace planguard {

/// `hooks` holds planguard's, by event.
Findings examine_copilot_switches(const Site& site, const Json& hooks);

SwitchFiles copilot_switch_files();
Switches copilot_switches_in(const std::string& text);

/// If Copilot's sandbox is on and hides something that the hook needs: what to add to its settings.
std::optional<std::string> gap_in_copilot_sandbox(const Site& site);

/// For the hook. Throws if it runs where the store is hidden, since a new, empty one would hold no session.
void require_wired_home();

}  // namespace planguard
