#include "guard/hosts/opencode/config.hpp"

#include <algorithm>
#include <cctype>

#include "guard/hosts/opencode/adapter.hpp"
#include "guard/hosts/wiring/git.hpp"
#include "guard/hosts/wiring/json_rewrite.hpp"
#include "guard/hosts/wiring/settings.hpp"
#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/glob/wildcard.hpp"
#include "watch/json/json.hpp"
#include "watch/os/file.hpp"

namespace planguard {
namespace {

constexpr const char* k_builtin_plan = "opencode.plan";
constexpr const char* k_without_builtin_plan = "-opencode.plan";
/// Means the same as "*", but tells this rule from the user's own, and leaves the write tools on offer.
constexpr const char* k_every_file = "**";

Json denial_rule() {
  return {{"action", "edit"}, {"resource", k_every_file}, {"effect", "deny"}};
}

/// In the order in which OpenCode reads them.
std::vector<std::string> files_in(const std::string& folder) {
  return {join_path(folder, "opencode.json"), join_path(folder, "opencode.jsonc")};
}

std::vector<std::string> files_in_force(const Site& site) {
  std::vector<std::string> files;
  for (const std::string& folder : {opencode_user_folder(), site.root, join_path(site.root, ".opencode")}) {
    std::ranges::copy(files_in(folder), std::back_inserter(files));
  }
  return files;
}

bool holds(const Json& list, const Json& item) {
  return list.is_array() && std::find(list.begin(), list.end(), item) != list.end();
}

const Json& v1_permission(const Json& settings) {
  return member(member(member(settings, "agent"), "plan"), "permission");
}

bool has_denial(const Json& settings) {
  return text_member(member(v1_permission(settings), "edit"), k_every_file) == "deny" ||
         holds(member(member(member(settings, "agents"), "plan"), "permissions"), denial_rule());
}

/// v2 reads v1's spelling too, while v1 refuses to start on v2's. So v2's is only for files that already use
/// it.
void add_denial(Json& settings) {
  if (member(settings, "agents").contains("plan")) {
    list_at(settings, {"agents", "plan", "permissions"}).push_back(denial_rule());
    return;
  }
  Json& edit = object_at(settings, {"agent", "plan", "permission"})["edit"];
  if (edit.is_string()) {
    edit = Json{{"*", edit}};
  }
  object_at(settings, {"agent", "plan", "permission", "edit"})[k_every_file] = "deny";
}

void remove_denial(Json& settings) {
  erase_items_at(settings, {"agents", "plan", "permissions"},
                 [](const Json& rule) { return rule == denial_rule(); });
  erase_at(settings, {"agent", "plan", "permission", "edit", k_every_file});
  const Json& edit = member(v1_permission(settings), "edit");
  if (edit.size() == 1 && edit.contains("*")) {
    object_at(settings, {"agent", "plan", "permission"})["edit"] = text_member(edit, "*");
  }
}

void remove_last_plugin_entry(Json& settings) {
  const Json& plugins = member(settings, "plugins");
  auto left = std::count(plugins.begin(), plugins.end(), k_without_builtin_plan);
  erase_items_at(settings, {"plugins"},
                 [&](const Json& entry) { return entry == k_without_builtin_plan && --left == 0; });
}

/// The user's settings are personal already. In a project, the name that is still free makes a personal file.
std::string file_to_edit(const Site& site) {
  const std::vector<std::string> files = files_in(opencode_folder(site));
  for (const std::string& file : files) {
    if (has_denial(read_settings(file))) {
      return file;
    }
  }
  const bool only_first = path_exists(files[0]) && !path_exists(files[1]);
  const bool only_second = !path_exists(files[0]) && path_exists(files[1]);
  return (site.global ? only_first : only_second) ? files[0] : files[1];
}

/// Each entry of `plugins` turns on, or after "-" off, the plugins that it matches.
bool leaves_on(const Json& plugins, std::string_view id, bool on) {
  for (const Json& entry : plugins) {
    const std::string text = entry.is_string() ? entry.text() : text_member(entry, "package");
    const bool turns_off = text.starts_with('-');
    if (name_matches(text.substr(turns_off ? 1 : 0), id)) {
      on = !turns_off;
    }
  }
  return on;
}

std::string tool_prefix_of(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return name + '_';
}

}  // namespace

std::string opencode_folder(const Site& site) {
  return site.global ? opencode_user_folder() : join_path(site.root, ".opencode");
}

std::string plugin_path(const Site& site) {
  return join_path(opencode_folder(site), "plugins/planguard.js");
}

std::string plugin_id(const Site& site) {
  if (site.global || !site.worktree || (!site.worktree->is_linked() && site.folder().empty())) {
    return site.global ? "planguard.global" : "planguard.project";
  }
  // v2 also loads the plugin of a checkout around this project.
  return "planguard.project." + fingerprint(join_path(file_name_of(site.worktree->git_dir), site.folder()));
}

void add_plan_settings(const Site& site, Changes& changes) {
  const std::string file = file_to_edit(site);
  const bool is_new = !path_exists(file);
  bool denial_added = false;
  edit_settings(changes, file, [&](Json& settings) {
    // An entry that was there before planguard is the user's, and stays when this second one is removed.
    const bool first_time = !path_exists(plugin_path(site)) && !has_denial(settings);
    if (first_time || !holds(member(settings, "plugins"), k_without_builtin_plan)) {
      list_at(settings, {"plugins"}).push_back(k_without_builtin_plan);
    }
    if (!has_denial(settings)) {
      add_denial(settings);
      denial_added = true;
    }
  });
  if (!site.global && is_new) {
    exclude_from_git(changes, file);
  } else if (!site.global && denial_added) {
    changes.note(fmt::format(
        "Do not commit the change to {}: without planguard, it leaves Plan unable to write a plan.",
        short_path(file, site.root, site.home)));
  }
}

void remove_plan_settings(const Site& site, Changes& changes) {
  for (const std::string& file : files_in(opencode_folder(site))) {
    edit_settings(changes, file, [](Json& settings) {
      if (has_denial(settings)) {
        remove_denial(settings);
        remove_last_plugin_entry(settings);
      }
    });
    stop_excluding_from_git(changes, file);
  }
}

bool has_plan_settings(const Site& site) {
  return std::ranges::any_of(files_in(opencode_folder(site)), [](const std::string& file) {
    // The plugin's file tells whether a site with unreadable settings is wired.
    try {
      return has_denial(read_settings(file));
    } catch (const Error&) {
      return false;
    }
  });
}

Findings examine_plan_settings(const Site& site) {
  bool builtin_on = true;
  bool plugin_on = true;
  for (const std::string& file : files_in_force(site)) {
    const Json settings = read_settings(file);
    builtin_on = leaves_on(member(settings, "plugins"), k_builtin_plan, builtin_on);
    plugin_on = leaves_on(member(settings, "plugins"), plugin_id(site), plugin_on);
  }
  const std::string cure = init_command("opencode", site);
  Findings findings;
  if (!plugin_on) {
    findings.push_back({Finding::Level::problem,
                        "An entry of \"plugins\" in OpenCode's settings turns planguard off. Take it out."});
  }
  if (builtin_on) {
    findings.push_back({Finding::Level::problem,
                        fmt::format("The built-in plan plugin is on, and contradicts planguard. Take out any "
                                    "entry of \"plugins\" that turns it on, and run: {}",
                                    cure)});
  }
  if (!has_plan_settings(site)) {
    findings.push_back(
        {Finding::Level::problem,
         fmt::format("The settings would let Plan edit if the plugin failed to load. Run: {}", cure)});
  }
  return findings;
}

SwitchFiles opencode_switch_files() {
  return {{"/opencode.json", "/opencode.jsonc"}, files_in(opencode_user_folder())};
}

Switches opencode_switches_in(const std::string& text) {
  const Json plugins = member(parse_settings(text, "the settings"), "plugins");
  Switches switches;
  for (const Json& entry : plugins) {
    // The last part of an id may be a worktree's fingerprint.
    const std::string& name = entry.is_string() ? entry.text() : text_member(entry, "package");
    if (name.starts_with("-planguard.") || !leaves_on(Json::array({entry}), "planguard.project", true) ||
        !leaves_on(Json::array({entry}), "planguard.global", true)) {
      switches.against.insert(fmt::format("{} in plugins", json_text(name)));
    }
  }
  return switches;
}

std::vector<McpServer> opencode_mcp_servers(const Site& site) {
  std::vector<McpServer> servers;
  for (const std::string& file : files_in_force(site)) {
    const Json settings = read_settings(file);
    const Json& mcp = member(settings, "mcp");
    // v1 lists them directly under "mcp".
    for (const Json* listing : {&mcp, &member(mcp, "servers")}) {
      for (const auto& [name, server] : listing->items()) {
        if (!text_member(server, "type").empty()) {
          servers.push_back({name, tool_prefix_of(name)});
        }
      }
    }
  }
  return servers;
}

}  // namespace planguard
