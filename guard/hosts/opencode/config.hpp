#pragma once

#include <string>
#include <vector>

#include "guard/hosts/wiring/installer.hpp"

// OpenCode's opencode.json and opencode.jsonc. For v2, `init` puts two entries there. One turns off the
// built-in plan plugin, whose reminder names another folder and can loop. The other declares a Plan agent
// that may edit nothing, which is what remains if planguard's plugin does not load.
namespace planguard {

std::string opencode_folder(const Site& site);
std::string plugin_path(const Site& site);
/// The name by which `plugins` refers to the plugin. OpenCode rejects two of one name.
std::string plugin_id(const Site& site);

void add_plan_settings(const Site& site, Changes& changes);
void remove_plan_settings(const Site& site, Changes& changes);
/// Whether the site has the Plan agent that `add_plan_settings` declares.
bool has_plan_settings(const Site& site);
/// What is missing from the two entries, or undoes them.
Findings examine_plan_settings(const Site& site);

SwitchFiles opencode_switch_files();
Switches opencode_switches_in(const std::string& text);

std::vector<McpServer> opencode_mcp_servers(const Site& site);

}  // namespace planguard
